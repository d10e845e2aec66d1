import type { Node } from 'jsonc-parser';
import { InputError } from '../../model/errors.js';
import { parseJsonTree } from '../settings-text.js';
import type { Settings } from '../settings.js';
import type { Edit } from './edit-settings.js';

/**
 * Sets one entry, by inserting text or replacing the entry's own. The library's `modify` would also
 * reformat the neighbouring lines.
 */
export function editJson(text: string, { section, name, entry, lineEnd, origin }: Edit): string {
  const root = parseJsonTree(text, origin);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const written = (value: Settings, indent: string): string =>
    JSON.stringify(value, undefined, unit).replaceAll('\n', lineEnd + indent);
  if (!root) {
    const gap = /(^|[\r\n])$/.test(text) ? '' : lineEnd;
    return text + gap + written({ [section]: { [name]: entry } }, '') + lineEnd;
  }

  const set = (object: Node, key: string, value: Settings): string => {
    const old = member(object, key);
    if (old)
      return splice(text, old.offset, old.length, written(value, indentAt(text, old.parent?.offset ?? 0)));
    const [first] = object.children ?? [];
    const outer = indentAt(text, object.offset);
    // As the first member it needs no comma added to another. A comment after the brace stays with the brace.
    const [restOfLine] = /^[ \t]*(?:\/\/.*)?(?=[\r\n])/.exec(text.slice(object.offset + 1)) ?? [];
    const indent = first && restOfLine !== undefined ? indentAt(text, first.offset) : outer + unit;
    const closing = restOfLine === undefined ? lineEnd + outer : '';
    const added = `${lineEnd}${indent}${JSON.stringify(key)}: ${written(value, indent)}${first ? ',' : ''}`;
    return splice(text, object.offset + 1 + (restOfLine?.length ?? 0), 0, added + closing);
  };
  const servers = member(root, section);
  if (servers?.type === 'object') return set(servers, name, entry);
  if (!servers || servers.type === 'null') return set(root, section, { [name]: entry });
  throw new InputError(`${origin}: "${section}" is not an object, so no server can be added to it.`);
}

/** Of two members with one name, clients read the last. */
function member(object: Node, key: string): Node | undefined {
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? '';
}

function splice(text: string, offset: number, length: number, inserted: string): string {
  return text.slice(0, offset) + inserted + text.slice(offset + length);
}
