import { createHash } from 'node:crypto';
import { parseJson } from './parse.js';
import { isArray, type Json, RawJson } from './value.js';

/** JSON on one line, with every `RawJson` as it was read. */
export function writeJson(value: Json): string {
  return write(value, false);
}

/** The same text for the same meaning: keys sorted, no white space. Numbers keep their digits. */
export function canonicalJson(value: Json): string {
  return write(value, true);
}

export function digestOf(value: Json): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex');
}

/** Ordinary JavaScript values, for code that cannot read `RawJson`. Large numbers are rounded. */
export function toPlain(value: Json): unknown {
  return JSON.parse(writeJson(value));
}

/** The value with a raw payload opened. Numbers that a double would alter stay raw. */
export function opened(value: Json): Json {
  return value instanceof RawJson ? parseJson(value.text) : value;
}

function write(value: Json, canonical: boolean): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof RawJson) {
    const inner = canonical ? opened(value) : value;
    return inner instanceof RawJson ? inner.text : write(inner, canonical);
  }
  let text = '';
  if (isArray(value)) {
    for (const item of value) text += (text === '' ? '' : ',') + write(item, canonical);
    return `[${text}]`;
  }
  const keys = Object.keys(value);
  for (const key of canonical ? keys.sort() : keys) {
    const member = value[key];
    if (member !== undefined)
      text += `${text === '' ? '' : ','}${JSON.stringify(key)}:${write(member, canonical)}`;
  }
  return `{${text}}`;
}
