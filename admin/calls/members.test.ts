import fc from 'fast-check';
import { expect, test } from 'vitest';
import { membersOf, wordsOf } from './members.js';

test('every member of an object is found, whatever its name, value and layout', () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.constantFrom(0, 2), (object, indent) => {
      const json = JSON.stringify(object, null, indent);
      const found = membersOf(json).map(([name, value]) => [name, JSON.parse(value)]);
      expect(found).toEqual(Object.entries(JSON.parse(json)));
    }),
    { seed: 10 },
  );
});

test('a number keeps its digits', () => {
  expect(membersOf('{"n":12345678901234567891}')).toEqual([['n', '12345678901234567891']]);
});

test('a text that is cut short gives no members, so that none is silently left out', () => {
  expect(membersOf('{"a":1,"b":"lo')).toEqual([]);
});

test('a string loses its quotes only where it cannot be taken for something else', () => {
  expect(wordsOf('"Dear all,\\nit is \\"done\\".\\n"')).toBe('Dear all,\nit is "done".\n');
  for (const value of ['5', '"5"', '"true"', '""', '"/tmp "', '"/tmp\\n"', '" /"', '"[1]"', '"\\"a\\""'])
    expect(wordsOf(value)).toBeUndefined();
});
