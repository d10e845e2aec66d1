import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows } from './diff-rows.js';

const sideOf = (rows, side) => rows.flatMap((row) => row.same ?? row[side].map(({ text }) => text)).join('');
const marked = (rows, side) =>
  rows.flatMap((row) => row[side] ?? []).flatMap(({ text, changed }) => (changed ? [text] : []));

test('each side spells its own text', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\\', '🙂'), maxLength: 40 });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const rows = diffRows(before, after);
      expect([sideOf(rows, 'before'), sideOf(rows, 'after')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});

test.each([
  ['Reads a small file.', 'Removes a large file.', ['Reads ', 'small '], ['Removes ', 'large ']],
  ['a\\u200bb', 'a\\u202eb', ['\\u200b'], ['\\u202e']],
  ['one\nthree\n', 'one\ntwo\nthree\n', [], ['two\n']],
])('from %j to %j marks only what changed', (before, after, removed, added) => {
  const rows = diffRows(before, after);
  expect([marked(rows, 'before'), marked(rows, 'after')]).toEqual([removed, added]);
});

test('marks one span where there are too many edits to find', () => {
  const [before, after] = ['a', 'b'].map((word) => `${word} `.repeat(5000) + word);
  const rows = diffRows(`(${before})`, `(${after})`);
  expect([marked(rows, 'before'), marked(rows, 'after')]).toEqual([[before], [after]]);
});
