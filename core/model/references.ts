const REFERENCE = /\$\{(env|secret):([^}]*)\}/g;

/** `${env:NAME}` or `${secret:NAME}`, and where in a server's entry it stands. */
export interface Reference {
  readonly kind: 'env' | 'secret';
  readonly name: string;
  readonly path: readonly (string | number)[];
}

/** The parts of a server's entry that hold free text. */
interface ServerTexts {
  readonly env: Readonly<Record<string, string>>;
  readonly headers: Readonly<Record<string, string>>;
  readonly args: readonly string[];
  readonly command?: string;
  readonly url?: string;
  readonly inlineSecrets?: boolean;
  readonly oauth?: { readonly clientId?: string; readonly clientSecret?: string };
}

function referencesAt(path: readonly (string | number)[], text: string): Reference[] {
  return [...text.matchAll(REFERENCE)].map(([, kind, name = '']) => ({
    kind: kind === 'env' ? 'env' : 'secret',
    name,
    path,
  }));
}

/** The references that are filled in: those in `env`, `headers` and `oauth`, and those that `inlineSecrets` admits. */
export function referencesOf(spec: ServerTexts): Reference[] {
  const { clientId = '', clientSecret = '' } = spec.oauth ?? {};
  const fields = { env: spec.env, headers: spec.headers, oauth: { clientId, clientSecret } };
  const usual = Object.entries(fields).flatMap(([field, texts]) =>
    Object.entries(texts).flatMap(([key, text]) => referencesAt([field, key], text)),
  );
  return spec.inlineSecrets ? [...usual, ...inlineReferencesOf(spec)] : usual;
}

/** References that stand where other processes or logs could read their values, and so are refused. */
export function strayReferencesOf(spec: ServerTexts): Reference[] {
  return [
    ...(spec.inlineSecrets ? [] : inlineReferencesOf(spec)),
    ...referencesAt(['command'], spec.command ?? ''),
  ];
}

/** A URL with a reference for its host does not parse, so a secret never chooses where a request goes. */
function inlineReferencesOf({ args, url = '' }: ServerTexts): Reference[] {
  return [
    ...args.flatMap((text, index) => referencesAt(['args', index], text)),
    ...referencesAt(['url'], url),
  ];
}

/** One pass only: a value that itself looks like a reference stays text. */
export function fillReferences(
  values: Readonly<Record<string, string>>,
  lookUp: (kind: Reference['kind'], name: string) => string,
): Record<string, string> {
  const fill = (text: string): string =>
    text.replace(REFERENCE, (_whole, kind: Reference['kind'], name: string) => lookUp(kind, name));
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, fill(text)]));
}
