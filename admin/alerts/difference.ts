/** Both texts are `head`, then their own middle, then `tail`. */
export interface Difference {
  readonly head: string;
  readonly removed: string;
  readonly added: string;
  readonly tail: string;
}

/** An escape, a word, or any other character. */
const TOKEN = /\\u[0-9a-f]{4}|\\.|[\p{L}\p{N}]+|./gsu;

function sharedLength(first: readonly string[], second: readonly string[]): number {
  const index = first.findIndex((token, position) => token !== second[position]);
  return index === -1 ? first.length : index;
}

/** One span from the first changed word to the last. That takes linear time, whatever a server sends. */
export function differenceOf(before: string, after: string): Difference {
  const old = before.match(TOKEN) ?? [];
  const current = after.match(TOKEN) ?? [];
  const start = sharedLength(old, current);
  const end = sharedLength(old.slice(start).reverse(), current.slice(start).reverse());
  return {
    head: old.slice(0, start).join(''),
    removed: old.slice(start, old.length - end).join(''),
    added: current.slice(start, current.length - end).join(''),
    tail: old.slice(old.length - end).join(''),
  };
}
