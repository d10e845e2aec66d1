import { isArray, isObject, type Json, RawJson } from '../../core/json/value.js';
import { opened } from '../../core/json/write.js';
import { foldCase } from '../../core/text/fold-case.js';

/** A call's arguments as conditions read them, converted when the first condition asks. */
export type Arguments = () => ReadonlyMap<string, unknown>;

const INEXACT = Symbol('inexact number');

function readable(value: unknown): unknown {
  if (value === INEXACT) throw new Error('it reads a number that cannot be held exactly');
  return value;
}

/**
 * Objects are passed as maps, since a member named `constructor` would confuse the evaluator. A key that is
 * also there in another letter case cannot be read, because some servers would take that one instead.
 */
function mapOf(entries: [string, unknown][]): Map<string, unknown> {
  const members = new Map(entries);
  const checked = new Set<unknown>();
  let spellings: Map<string, number> | undefined;
  const unambiguous = (key: string): string => {
    if (checked.has(key) || typeof key !== 'string') return key;
    spellings ??= countSpellings(members.keys());
    if ((spellings.get(foldCase(key)) ?? 0) > (members.has(key) ? 1 : 0)) {
      throw new Error(`the arguments have the key "${key}" in another letter case`);
    }
    checked.add(key);
    return key;
  };
  return Object.assign(new Map(entries), {
    get: (key: string) => readable(members.get(unambiguous(key))),
    has: (key: string) => members.has(unambiguous(key)),
  });
}

function countSpellings(keys: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(foldCase(key), (counts.get(foldCase(key)) ?? 0) + 1);
  return counts;
}

function listOf(items: unknown[]): unknown[] {
  for (const [index, item] of items.entries()) {
    if (item === INEXACT) Object.defineProperty(items, index, { get: () => readable(item) });
  }
  return items;
}

/** The significant digits and the exponent, which are the same for `1.50`, `15e-1` and `1.5`. */
function decimalOf(text: string): string {
  const [, whole = '', fraction = '', exponent = '0'] =
    /^-?(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  const digits = whole + fraction;
  const start = digits.search(/[1-9]/);
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return start === -1 ? '0' : `${digits.slice(start, end)}e${whole.length - start + Number(exponent)}`;
}

/** A rounded number could pass a check that the number which the server reads would fail. */
function convert(value: Json): unknown {
  if (isArray(value)) return listOf(value.map(convert));
  if (isObject(value))
    return mapOf(Object.entries(value).map(([key, member = null]) => [key, convert(member)]));
  if (typeof value !== 'number' && !(value instanceof RawJson)) return value;
  const number = value instanceof RawJson ? Number(value.text) : value;
  const isExact = !(value instanceof RawJson) || decimalOf(value.text) === decimalOf(String(number));
  return isExact && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : INEXACT;
}

export function argumentsOf(args: Json | undefined): Arguments {
  let converted: ReadonlyMap<string, unknown> | undefined;
  return () => {
    const value = converted ?? convert(opened(args ?? {}));
    return (converted = value instanceof Map ? (value as Map<string, unknown>) : new Map());
  };
}
