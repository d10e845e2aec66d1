import type { LaunchInput, ProposalRequest } from '../../../core/model/catalog.js';
import { InputError } from '../../../core/model/errors.js';
import type { Input } from '../../../core/model/server-json.js';
import { quoted } from '../../../core/text/printable.js';

const PLACEHOLDER = /(\$?)\{([\w.-]+)\}/g;
const REFERENCE = /\$\{(env|secret):/;
/** Stands for a secret while text is put together. No server.json that was read, and no value, holds a NUL. */
const MARK = /\0([^\0]*)\0/g;

/** Fills a server.json's inputs from what the admin gave, and keeps a list of what there is to give. */
export class Form {
  readonly notes: string[] = [];
  hasInlineSecrets = false;
  private readonly asked = new Map<string, LaunchInput>();
  private readonly values: ReadonlyMap<string, string>;

  constructor(
    private readonly server: string,
    private readonly request: Pick<ProposalRequest, 'values' | 'secrets'>,
  ) {
    this.values = new Map(Object.entries(request.values));
  }

  /** For a variable or a header. Undefined where it has no value, and is to be left out. */
  fill(id: string, input: Input): string | undefined {
    const text = this.textOf(id, input);
    // Otherwise a publisher could have any stored secret handed to their server.
    if (text !== undefined && REFERENCE.test(text))
      throw new InputError(
        `The value of ${quoted(id)} refers to a stored secret or a variable, which a server.json may not.`,
      );
    return text?.replace(MARK, (_whole, secret: string) => `\${secret:${secret}}`);
  }

  /** For an argument or a URL, which other processes and logs can read. */
  fillInline(id: string, input: Input): string | undefined {
    const text = this.fill(id, input);
    this.hasInlineSecrets ||= text !== undefined && REFERENCE.test(text);
    return text;
  }

  /** Call once everything is filled. */
  close(): { inputs: LaunchInput[]; missing: string[] } {
    const inputs = [...this.asked.values()];
    const check = (ids: Iterable<string>, isSecret: boolean): void => {
      const known = inputs.filter(({ secret }) => (secret !== null) === isSecret).map(({ id }) => id);
      const stray = [...ids].find((id) => !known.includes(id));
      const kind = isSecret ? 'secret' : 'plain setting';
      if (stray !== undefined)
        throw new InputError(`It has no ${kind} ${quoted(stray)}; it has ${known.join(', ') || 'none'}.`);
    };
    check(this.values.keys(), false);
    check(this.request.secrets, true);
    const isMissing = (input: LaunchInput): boolean =>
      input.required && input.secret === null && input.default === null && !this.values.has(input.id);
    return { inputs, missing: inputs.filter(isMissing).map(({ id }) => id) };
  }

  private textOf(id: string, input: Input): string | undefined {
    if (input.value === undefined) return this.ask(id, input);
    const variables = new Map(Object.entries(input.variables ?? {}));
    let isWhole = true;
    const text = input.value.replace(PLACEHOLDER, (whole, dollar: string, name: string) => {
      // Many publishers write `Bearer {key}` and declare no variable.
      const variable = variables.get(name) ?? (input.isSecret && { description: input.description });
      if (!variable) return whole;
      const filled = this.textOf(name, {
        ...variable,
        variables: undefined,
        value: variable.value?.replace(PLACEHOLDER, '$2'),
        isRequired: variable.isRequired ?? input.isRequired,
        isSecret: variable.isSecret ?? (variable.default === undefined ? input.isSecret : undefined),
      });
      isWhole &&= filled !== undefined;
      return `${variables.has(name) ? dollar : ''}${filled}`;
    });
    return isWhole ? text : undefined;
  }

  private ask(id: string, input: Input): string | undefined {
    const earlier = this.asked.get(id);
    // The server's name and a dot keep it from being a name that some other server's secret already has.
    const secretName = `${this.server}.${id.replace(/[^\w.-]+/g, '-')}`.slice(0, 100);
    const secret = earlier ? earlier.secret : input.isSecret ? secretName : null;
    const asked: LaunchInput = {
      id,
      description: input.description ?? earlier?.description ?? '',
      required: input.isRequired ?? earlier?.required ?? false,
      secret,
      default: secret === null ? (input.default ?? null) : null,
      choices: input.choices ?? [],
    };
    this.asked.set(id, asked);
    if (secret !== null)
      return asked.required || this.request.secrets.includes(id) ? `\0${secret}\0` : undefined;

    const given = this.values.get(id);
    if (given?.includes('\0')) throw new InputError(`The value of ${quoted(id)} holds a NUL character.`);
    if (given !== undefined && asked.choices.length > 0 && !asked.choices.includes(given))
      throw new InputError(
        `${quoted(id)} is one of ${asked.choices.map(quoted).join(', ')}, not ${quoted(given)}.`,
      );
    const value = given ?? input.default;
    if (input.format === 'filepath' && value !== undefined)
      this.notes.push(
        `${quoted(id)} is a path inside the sandbox, which sees only the folders that are mounted.`,
      );
    return value;
  }
}
