import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { InputError } from '../model/errors.js';
import type { Settings } from './settings.js';

/** Claude Code keeps its history in the same file as its servers. */
export const MAX_SETTINGS_MIB = 64;

/** A table's heading, or a key with its equals sign, as the first thing that is no comment. */
const TOML_START = /^(?:\s*#.*\n)*\s*(?:\[\[?\s*[\w"'][^\n,:]*?[\w"']\s*\]|\[\w\]|[\w"'][\w."' \t-]*=|#.*$)/;
/** What people copy from a README: members without the braces around them. */
const BARE_MEMBERS = /^\s*"[^"\n]*"\s*:/;

/** A client's settings, in JSON with comments or in TOML. No error quotes the text, which holds secrets. */
export function parseSettings(saved: string, origin: string): Settings {
  const text = asMeant(saved);
  if (TOML_START.test(text)) return parseTomlSettings(text, origin);
  const json = BARE_MEMBERS.test(text) ? `{${text}\n}` : text;
  const tree = parseJsonTree(json, origin);
  return tree ? (valueOf(tree, json) as Settings) : {};
}

/** Without what a text picks up when it is copied from a page: a code fence, and no-break spaces between its values. */
function asMeant(text: string): string {
  return text
    .replace(/^\uFEFF+/, '')
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(/^```\w*$/gm, '')
    .replaceAll(/"[^"\n]*"|'[^'\n]*'|\u00A0/g, (found) => (found === '\u00A0' ? ' ' : found));
}

export function parseTomlSettings(text: string, origin: string): Settings {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [problem] = error.message.replace('Invalid TOML document: ', '').split('\n');
    throw new InputError(`${origin}:${error.line}:${error.column}: this is not valid TOML: ${problem}.`);
  }
}

/** Undefined for a text that holds nothing but comments. */
export function parseJsonTree(text: string, origin: string): Node | undefined {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new InputError(`${origin}: this is nested too deeply to be a client's settings.`);
  }
  const [first] = errors;
  if (first) {
    const lines = text.slice(0, first.offset).split('\n');
    const place = `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new InputError(`${origin}:${place}: this is not valid JSON: ${wordingOf(first)}.`);
  }
  if (tree && tree.type !== 'object') throw new InputError(`${origin}: expected settings in { braces }.`);
  return tree;
}

function wordingOf({ error }: ParseError): string {
  const code = printParseErrorCode(error);
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode')
    return 'a backslash in a string must be doubled, as in "C:\\\\Users"';
  if (code === 'InvalidSymbol') return 'expected a value, or a name in straight double quotes';
  return code.replaceAll(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** Numbers stay as they were written: a long id would be rounded, and `1.10` is not meant as 1.1. */
function valueOf(node: Node, text: string): unknown {
  const { type, children = [], offset, length } = node;
  if (type === 'number') return text.slice(offset, offset + length);
  if (type === 'array') return children.map((child) => valueOf(child, text));
  if (type !== 'object') return node.value;
  return Object.fromEntries(
    children.map(({ children: [key, value] = [] }) => [key?.value, value && valueOf(value, text)]),
  );
}
