import type { Mount, ServerSpec, SourceKind } from '../../core/model/server.js';
import { numberOf } from '../components/typed-number.js';

/** An environment variable or a header. The value of a secret one goes to the secret store. */
export interface Setting {
  readonly name: string;
  readonly value: string;
  readonly secret: boolean;
}

/** A server's entry as it is typed. */
export interface EntryForm {
  readonly kind: SourceKind;
  readonly reference: string;
  /** One to a line. */
  readonly args: string;
  readonly env: readonly Setting[];
  readonly headers: readonly Setting[];
  readonly mounts: readonly Mount[];
  readonly egress: readonly string[];
  readonly bin: string;
  readonly installScripts: boolean;
  readonly oauth: 'auto' | 'per-user' | 'shared' | 'client-credentials' | 'off';
  readonly instances: ServerSpec['instances'];
  readonly acceptChanges: ServerSpec['acceptChanges'];
  readonly memoryMb: string;
  readonly callSeconds: string;
}

/** What the gateway shows in place of a value, and takes as the wish to keep it. */
export const WITHHELD = '[redacted]';

const KINDS: readonly SourceKind[] = ['npm', 'pypi', 'image', 'command', 'url'];

export function formOf(entry: Partial<ServerSpec>): EntryForm {
  const kind = KINDS.find((key) => key in entry) ?? 'npm';
  const settings = (values = {}): Setting[] =>
    Object.entries<string>(values).map(([name, value]) => ({ name, value, secret: false }));
  return {
    kind,
    reference: entry[kind] ?? '',
    args: entry.args?.join('\n') ?? '',
    env: settings(entry.env),
    headers: settings(entry.headers),
    mounts: entry.mounts ?? [],
    egress: entry.egress ?? [],
    bin: entry.bin ?? '',
    installScripts: entry.installScripts ?? false,
    oauth: entry.oauth?.mode ?? 'auto',
    instances: entry.instances ?? 'per-user',
    acceptChanges: entry.acceptChanges ?? 'never',
    memoryMb: String(entry.limits?.memoryMb ?? ''),
    callSeconds: String(entry.timeouts?.callSeconds ?? ''),
  };
}

/** For a draft that the browser stores. */
export function withoutSecrets<Form extends Partial<EntryForm>>(form: Form): Form {
  const blanked = (settings: readonly Setting[]): Setting[] =>
    settings.map((setting) => (setting.secret ? { ...setting, value: '' } : setting));
  return {
    ...form,
    ...(form.env && { env: blanked(form.env) }),
    ...(form.headers && { headers: blanked(form.headers) }),
  };
}

export interface Submission {
  readonly entry: object;
  /** Values by the names that the entry refers to. */
  readonly secrets: Readonly<Record<string, string>>;
}

/** What the form has no field for stays as it is in `base`. */
export function submissionOf(
  form: EntryForm,
  secretNameFor: (setting: string) => string,
  base: Partial<ServerSpec> = {},
): Submission {
  const secrets: Record<string, string> = {};
  const valuesOf = (settings: readonly Setting[]): Record<string, string> =>
    Object.fromEntries(
      settings
        .filter(({ name, value }) => name.trim() !== '' || value !== '')
        .map(({ name, value, secret }) => {
          if (!secret || /\$\{\w+:/.test(value) || value === WITHHELD) return [name.trim(), value];
          const stored = secretNameFor(name.trim());
          // An empty one is left for later, and the server says that it lacks it.
          if (value !== '') secrets[stored] = value;
          return [name.trim(), `\${secret:${stored}}`];
        }),
    );
  const { kind, instances, acceptChanges, oauth } = form;
  const local = (): object => ({
    // An argument that is empty or holds a line break cannot be typed, but one that is there must survive.
    args:
      form.args === formOf(base).args
        ? base.args
        : form.args
            .split('\n')
            .map((line) => line.trim())
            .filter(Boolean),
    env: valuesOf(form.env),
    mounts: form.mounts.filter(({ from, to }) => from !== '' || to !== ''),
    egress: form.egress,
    limits: { ...base.limits, memoryMb: numberOf(form.memoryMb) },
    ...((kind === 'npm' || kind === 'pypi') && {
      bin: form.bin.trim() || undefined,
      installScripts: form.installScripts,
    }),
  });
  const entry = {
    ...base,
    [kind]: form.reference.trim(),
    ...(kind === 'url'
      ? {
          headers: valuesOf(form.headers),
          oauth: oauth === 'auto' ? undefined : { ...base.oauth, mode: oauth },
        }
      : local()),
    instances,
    acceptChanges,
    timeouts: { ...base.timeouts, callSeconds: numberOf(form.callSeconds) },
  };
  return { entry, secrets };
}

/** A name that passes as a server's, from a package or an address. */
export function suggestedName({ kind, reference }: Pick<EntryForm, 'kind' | 'reference'>): string {
  const FILLERS = new Set(['mcp', 'server', 'www', 'api', 'modelcontextprotocol']);
  const text = reference.trim().toLowerCase();
  const parts =
    kind === 'url'
      ? text
          .replace(/^\w+:\/\//, '')
          .replace(/[:/?#].*/, '')
          .split('.')
          .slice(0, -1)
      : text.replace(/(?<=.)(@|==|\[|:(?!.*\/)).*/, '').split('/');
  const names = parts.map((part) =>
    part
      .split(/[^a-z0-9]+/)
      .filter((word) => word !== '' && !FILLERS.has(word))
      .join('-'),
  );
  return (names.findLast((name) => /^[a-z]/.test(name)) ?? '').slice(0, 24);
}
