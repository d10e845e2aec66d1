import fc from 'fast-check';
import { expect, it } from 'vitest';
import { linesOf } from './line-numbers.js';

/** Each path with the line that `JSON.stringify` gives it when indenting. */
function layOut(value, path = [], cursor = { line: 1 }) {
  const places = [{ path, line: cursor.line++ }];
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  for (const [key, member] of members) places.push(...layOut(member, [...path, key], cursor));
  if (members.length > 0) cursor.line++;
  return places;
}

it('finds the line of every value', () => {
  fc.assert(
    fc.property(fc.jsonValue({ depthSize: 'medium', maxDepth: 4 }), (value) => {
      const places = layOut(value);
      expect(
        linesOf(
          JSON.stringify(value, undefined, 2),
          places.map(({ path }) => path),
        ),
      ).toEqual(places.map(({ line }) => line));
    }),
    { seed: 7, numRuns: 300 },
  );
});

it('is not misled by punctuation in strings, and falls back to the nearest ancestor', () => {
  const json = '{"a": "\\",{[",\n"b\\u0021": [\n1,\n{}]}';
  expect(linesOf(json, [['b!', '1'], ['b!', '9', 'x'], ['c']])).toEqual([4, 2, 1]);
});
