import { diffArrays } from 'diff';

export interface Span {
  readonly text: string;
  readonly changed: boolean;
}

/** Lines that both texts have, or lines of the one beside what took their place in the other. */
export type DiffRow =
  | { readonly same: readonly string[] }
  | { readonly before: readonly Span[]; readonly after: readonly Span[] };

/** An escape, a word, or any other character. Spaces go with what they follow, or they would match at random. */
const TOKEN = /(?:\\u[0-9a-f]{4}|\\.|[\p{L}\p{N}]+|.) */gsu;
/** The work grows with the square of the edits, and a server chooses the text. */
const MAX_EDITS = 400;

interface Run {
  readonly value: readonly string[];
  readonly added?: boolean;
  readonly removed?: boolean;
}

function sharedLength(first: readonly string[], second: readonly string[]): number {
  const index = first.findIndex((item, position) => item !== second[position]);
  return index === -1 ? first.length : index;
}

/** Past `MAX_EDITS`, everything from the first difference to the last counts as changed. */
function runsOf(before: string[], after: string[]): Run[] {
  const exact = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (exact) return exact;
  const start = sharedLength(before, after);
  const end = sharedLength(before.slice(start).reverse(), after.slice(start).reverse());
  return [
    { value: before.slice(0, start) },
    { value: before.slice(start, before.length - end), removed: true },
    { value: after.slice(start, after.length - end), added: true },
    { value: before.slice(before.length - end) },
  ].filter(({ value }) => value.length > 0);
}

function changedRow(before: string, after: string): DiffRow {
  const runs = runsOf(before.match(TOKEN) ?? [], after.match(TOKEN) ?? []);
  const spanOf = ({ value, added, removed }: Run): Span => ({
    text: value.join(''),
    changed: Boolean(added || removed),
  });
  return {
    before: runs.filter(({ added }) => !added).map(spanOf),
    after: runs.filter(({ removed }) => !removed).map(spanOf),
  };
}

export function diffRows(before: string, after: string): DiffRow[] {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const runs = runsOf(linesOf(before), linesOf(after));
  return runs.flatMap(({ value, added, removed }, index): DiffRow[] => {
    const next = runs[index + 1];
    if (removed) return [changedRow(value.join(''), next?.added ? next.value.join('') : '')];
    if (added) return runs[index - 1]?.removed ? [] : [changedRow('', value.join(''))];
    return [{ same: value }];
  });
}
