import { expect, test } from 'vitest';
import { freshBytes, freshSalt } from './random-pool.js';

test('no bytes are given out twice, across refills and whatever the sizes', () => {
  const drawn = Array.from({ length: 5000 }, (_, index) =>
    index % 3 === 0 ? Buffer.from(freshSalt(), 'base64url') : Buffer.from(freshBytes(12)),
  );
  expect(new Set(drawn.map(({ length }) => length))).toEqual(new Set([12, 16]));
  const windows = drawn.flatMap((bytes) => [0, 4].map((at) => bytes.toString('hex', at, at + 8)));
  expect(new Set(windows).size).toBe(windows.length);
});
