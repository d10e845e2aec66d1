import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indentJson } from './indent-json.js';

test('lays out any JSON as JSON.stringify does', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom(0, 1), (value, space) => {
      expect(indentJson(JSON.stringify(value, null, space))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test('keeps the digits of numbers that a double cannot hold', () => {
  expect(indentJson('[12345678901234567891,1.10,1e999]')).toBe(
    '[\n  12345678901234567891,\n  1.10,\n  1e999\n]',
  );
});

test('leaves a string that was cut short as it is', () => {
  expect(indentJson('{"a":"b, {c: \\')).toBe('{\n  "a": "b, {c: \\');
});

test('stops indenting at a fixed depth', () => {
  expect(
    indentJson('['.repeat(10_000) + '1')
      .split('\n')
      .at(-1),
  ).toBe(`${' '.repeat(32)}1`);
});
