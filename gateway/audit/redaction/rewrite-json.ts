import { REDACTED } from '../../../core/secrets/known-secrets.js';

/** Keys and array indexes, from the root down. */
export type Path = readonly (string | number)[];

export interface Rewriting {
  /** Whether the whole value at this path is to go. */
  hides(path: Path): boolean;
  /** What to put for a string or a key, once decoded, or for the digits of a number. */
  text(text: string, path: Path): string;
}

const SCALAR = /[^\s"{}[\],:]+/y;
/** A reference names a secret without giving it away. */
const HARMLESS = /^(?:true|false|null|""|"(?:\w+ )?\$\{(?:secret|env):[\w.-]+\}")$/;

/**
 * Rewrites values in JSON text and leaves every other character as it was. It builds no tree, so it takes
 * any depth, and it takes text that was cut short or that only looks like JSON.
 */
export function rewriteJson(json: string, rewriting: Rewriting, root: Path = []): string {
  const path = [...root];
  let output = '';
  let copied = 0;
  let expectsKey = false;
  const replace = (start: number, end: number, text: string): void => {
    output += json.slice(copied, start) + JSON.stringify(text);
    copied = end;
  };

  for (let at = 0, end = 1; at < json.length; at = end++) {
    const char = json[at] ?? '';
    if (char === ':' || char.trim() === '') continue;
    if (char === ',' || char === '}' || char === ']') {
      const last = path.length > root.length ? path.pop() : undefined;
      if (char === ',' && last !== undefined) path.push(typeof last === 'number' ? last + 1 : last);
      expectsKey = char === ',' && typeof last === 'string';
    } else if (!expectsKey && rewriting.hides(path)) {
      end = endOfValue(json, at);
      if (!HARMLESS.test(json.slice(at, end))) replace(at, end, REDACTED);
    } else if (char === '{' || char === '[') {
      expectsKey = char === '{';
      path.push(expectsKey ? '' : 0);
    } else {
      end = endOfValue(json, at);
      const text = char === '"' ? decode(json.slice(at, end)) : json.slice(at, end);
      if (expectsKey) path[path.length - 1] = text;
      expectsKey = false;
      const rewritten = rewriting.text(text, path);
      if (rewritten !== text) replace(at, end, rewritten);
    }
  }
  return output + json.slice(copied);
}

function endOfValue(json: string, start: number): number {
  let depth = 0;
  for (let at = start; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = endOfString(json, at) - 1;
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    else if (depth === 0) {
      SCALAR.lastIndex = at;
      return SCALAR.test(json) ? SCALAR.lastIndex : at + 1;
    }
    if (depth === 0) return at + 1;
  }
  return json.length;
}

function endOfString(json: string, start: number): number {
  for (let at = start + 1; at < json.length; at++) {
    if (json[at] === '\\') at++;
    else if (json[at] === '"') return at + 1;
  }
  return json.length;
}

function decode(literal: string): string {
  const inner = literal.slice(1, literal.length > 1 && literal.endsWith('"') ? -1 : undefined);
  return withoutEscapes(inner);
}

const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Decodes JSON's escapes, and passes over whatever is not one. */
export function withoutEscapes(text: string): string {
  return text.replace(
    /\\(?:u([\da-fA-F]{4})|(["\\/bfnrt]))/g,
    (_escape, hex?: string, letter: string = '') =>
      hex === undefined ? (ESCAPED[letter] ?? letter) : String.fromCharCode(Number.parseInt(hex, 16)),
  );
}
