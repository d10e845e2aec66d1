import { quoted } from '../../text/printable.js';
import { isStorable, type Surroundings, Unimportable } from './draft.js';
import { firstFree, MAX_SECRET_NAME, slugOf } from './names.js';
import { looksLikePath } from './paths.js';
import { hasSecretShape, isPlaceholder, isSecretHeader, isSecretName, isTrivial } from './secret-signs.js';
import { type Piece, piecesOf, valueOf, type Variable } from './variables.js';

const SCHEME = /^(?:Bearer|Basic|Token|Bot|ApiKey) +/i;

/** Takes the secrets out of one server's texts, and leaves references in their place. */
export class Secrets {
  readonly values = new Map<string, string | null>();

  constructor(
    private readonly server: string,
    private readonly surroundings: Surroundings,
    private readonly notes: string[],
  ) {}

  /** `label` is the name of the variable, header or option whose value this is. */
  hide(place: 'argument' | 'variable' | 'header', label: string, text: string): string {
    const pieces = piecesOf(text, this.surroundings);
    const [first] = pieces;
    const scheme = typeof first === 'string' ? (SCHEME.exec(first)?.[0] ?? '') : '';
    if (typeof first === 'string') pieces[0] = first.slice(scheme.length);
    const isSecret = scheme !== '' || (place === 'header' ? isSecretHeader : isSecretName)(label);
    const variables = pieces.filter((piece) => typeof piece !== 'string');

    if (variables.every(({ value }) => value !== undefined)) {
      const value = pieces.map(valueOf).join('');
      if (variables.length > 0) this.noteSource(variables);
      const isPath = looksLikePath(value) && (!isSecret || /[\\/].*\.\w{1,5}$|^[~.]/.test(value));
      const isPlain =
        isPath ||
        isTrivial(value) ||
        (!isSecret && variables.every(isPlainVariable) && !hasSecretShape(value));
      return scheme + (isPlain ? value : this.keep(label, value));
    }
    const hidden = pieces.map((piece) => {
      if (typeof piece === 'string') return this.hideAround(label, piece, isSecret);
      if (piece.value === undefined && place === 'argument' && !isSecret && !isSecretName(piece.name))
        return valueOf(piece);
      return this.keep(piece.name, piece.value ?? null);
    });
    return scheme + hidden.join('');
  }

  /** Takes a URL's keys out of its path and query. The server is reached by its host, so that must be known. */
  hideInUrl(text: string): { url: string; authorization?: string } {
    const pieces = piecesOf(text, this.surroundings);
    const open: Variable[] = [];
    // An open variable travels through the URL's parts as a mark that no URL holds.
    const marked = pieces
      .map((piece: Piece) =>
        typeof piece === 'string' ? piece : (piece.value ?? `\0${open.push(piece) - 1}\0`),
      )
      .join('');
    const refill = (part: string, fill: (variable: Variable) => string): string =>
      part
        .split('\0')
        .map((each, at) => (at % 2 === 0 ? each : fill(open[Number(each)] ?? { name: '', value: '' })))
        .join('');
    const taken = pieces.filter((piece) => typeof piece !== 'string' && !isPlainVariable(piece));
    const hide = (label: string, part: string): string => {
      if (part.includes('\0')) return refill(part, ({ name }) => this.keep(name, null));
      const isTaken = taken.some(
        (piece) => typeof piece !== 'string' && piece.value && part.includes(piece.value),
      );
      const isSecret = isTaken || hasSecretShape(decoded(part)) || (isSecretName(label) && !isTrivial(part));
      return isSecret ? this.keep(label || 'url-key', decoded(part)) : part;
    };

    const [, scheme = '', user, host = '', path = '', query] =
      /^([^:/]*:\/\/)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?/s.exec(marked) ?? [];
    const segments = path.split('/').map((segment) => hide('', segment));
    const parameters = query?.split('&').map((pair) => {
      const [, name = '', value = pair] = /^([^=]*=)(.*)$/s.exec(pair) ?? [];
      return name + hide(name.slice(0, -1), value);
    });
    const url =
      refill(scheme + host, valueOf) + segments.join('/') + (parameters ? `?${parameters.join('&')}` : '');
    if (user === undefined) return { url };
    const login = decoded(refill(user.includes(':') ? user : `${user}:`, valueOf));
    return {
      url,
      authorization: `Basic ${this.keep('authorization', Buffer.from(login).toString('base64'))}`,
    };
  }

  /** The text beside a variable that is still open. */
  private hideAround(label: string, text: string, isSecret: boolean): string {
    return hasSecretShape(text) || (isSecret && /\w/.test(text)) ? this.keep(label, text) : text;
  }

  private keep(label: string, value: string | null): string {
    if (value !== null && !isStorable(value))
      throw new Unimportable(
        `The value of ${quoted(label)} is too long for a secret, or holds a NUL character.`,
      );
    const slug = (slugOf(label) || 'value').replace(new RegExp(`^${this.server.replace(/-\d+$/, '')}-`), '');
    const wanted = `${this.server}-${slug}`;
    const name = firstFree(
      wanted,
      MAX_SECRET_NAME,
      (each) => !this.values.has(each) || this.values.get(each) === value,
    );
    if (value !== null && isPlaceholder(value) && !this.values.has(name))
      this.notes.push(
        `The value of ${quoted(label.replace(/[=: ]+$/, ''))} looks like a placeholder from an example.`,
      );
    this.values.set(name, value);
    return `\${secret:${name}}`;
  }

  /** A file from a stranger could ask for any variable, so the plan says which are read. */
  private noteSource(variables: readonly Variable[]): void {
    this.notes.push(`It takes the value of ${variables.map(({ name }) => quoted(name)).join(' and ')}.`);
  }
}

/** People put a value in a variable to keep it out of sight, so only a place or a number is taken to be harmless. */
function isPlainVariable({ name, value = '' }: Variable): boolean {
  return !isSecretName(name) && (looksLikePath(value) || /^(?:\d{1,5}|https?:\/\/[\w.:/-]+)$/.test(value));
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
