import { expect, test } from 'vitest';
import { TransientMap } from './transient-map.js';

test('values are listed oldest first, and a key is never given twice', () => {
  const map = new TransientMap();
  const [a, b, c] = ['a', 'b', 'c'].map((name) => map.add({ name }));
  map.delete(b);
  map.delete(b);
  const d = map.add({ name: 'd' });
  expect(new Set([a, b, c, d]).size).toBe(4);
  expect(map.get(b)).toBeUndefined();
  expect(map.get(c)).toEqual({ name: 'c' });
  expect(map.values().map(({ name }) => name)).toEqual(['a', 'c', 'd']);
  expect(map.size).toBe(3);
});
