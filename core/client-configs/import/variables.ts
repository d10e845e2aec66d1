import { quoted } from '../../text/printable.js';
import { type Surroundings, Unimportable } from './draft.js';
import { absolutePath } from './paths.js';

/** A variable that its writer kept out of the file. Its value is unknown where nobody has set it here. */
export interface Variable {
  readonly name: string;
  readonly value: string | undefined;
}

export type Piece = string | Variable;

/**
 * `${NAME}`, `${NAME:-default}`, `${env:NAME}` and `${input:ID}`; opencode's `{env:NAME}` and `{file:PATH}`; `$NAME`
 * and `%NAME%`. The last two count only in capitals and as words of their own, since passwords hold those signs too.
 */
const VARIABLE =
  /\$\{([^{}]{1,500})\}|\{((?:env|file):[^{}]{1,500})\}|(?<=^|[\s=:/])\$([A-Z_][A-Z\d_]+)(?=$|[\s/:@&])|(?<=^|[\s=:])%([A-Z_]{3}[A-Z\d_]*)%/g;

const HOME = /^(userHome|HOME|USERPROFILE)$/;
const FOLDER = /^(workspaceFolder|workspaceRoot|cwd|PWD|CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT)$/;

/** A text in pieces. Places and defaults, which are no secrets kept elsewhere, are filled in as plain text. */
export function piecesOf(text: string, surroundings: Surroundings): Piece[] {
  const pieces: Piece[] = [];
  const add = (piece: Piece): void => {
    const last = pieces.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') pieces[pieces.length - 1] = last + piece;
    else if (piece !== '') pieces.push(piece);
  };
  let end = 0;
  for (const match of text.matchAll(VARIABLE)) {
    add(text.slice(end, match.index));
    add(lookUp(match.slice(1).find(Boolean) ?? '', surroundings));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return pieces;
}

/** For a text that cannot wait for its value, such as a package's name or a mount. */
export function expand(text: string, surroundings: Surroundings): string {
  return piecesOf(text, surroundings).map(valueOf).join('');
}

export function valueOf(piece: Piece): string {
  if (typeof piece === 'string') return piece;
  if (piece.value !== undefined) return piece.value;
  throw new Unimportable(
    `It needs a value for the variable ${quoted(piece.name)}. Write that in, or pass it to "gatehouse import" with --var.`,
  );
}

function lookUp(expression: string, surroundings: Surroundings): Piece {
  const { variables, home, folder, readFile } = surroundings;
  if (expression.startsWith('file:')) {
    const name = expression.slice('file:'.length);
    return { name, value: readFile?.(absolutePath(name, surroundings))?.trim() };
  }
  const [, name = '', fallback] = /^(?:env:|input:)?(.*?)(?::-(.*))?$/s.exec(expression) ?? [];
  const given = (Object.hasOwn(variables, name) && variables[name]) || undefined;
  if (name === '/' || name === 'pathSeparator') return '/';
  if (name === 'workspaceFolderBasename') return folder?.split(/[\\/]/).at(-1) ?? { name, value: given };
  if (HOME.test(name)) return home ?? given ?? fallback ?? { name, value: undefined };
  if (FOLDER.test(name))
    return (name === 'PWD' ? undefined : given) ?? folder ?? fallback ?? { name, value: undefined };
  return given === undefined && fallback !== undefined ? fallback : { name, value: given };
}
