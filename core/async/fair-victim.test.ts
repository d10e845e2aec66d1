import { expect, test } from 'vitest';
import { fairVictim } from './fair-victim.js';

/** An upper-case letter is a busy item of that owner. Earlier ones were used longer ago. */
const victimIn = (pool, newcomer) => {
  const items = pool
    .split('')
    .map((letter, lastUsedAt) => ({ owner: letter.toLowerCase(), isBusy: letter < 'a', lastUsedAt }));
  const victim = fairVictim(new Set(items), 4, newcomer, ({ owner }) => owner);
  return victim?.lastUsedAt ?? victim;
};

test.each([
  ['ab', 'a', undefined],
  ['AAA', 'b', undefined],
  ['AAA', 'a', 'full'],
  ['bAAA', 'a', 'full'],
  ['bAaa', 'c', 2],
  ['bAAA', 'c', 0],
  ['AABB', 'c', 'full'],
])('in a pool of four that holds %s, %s displaces %s', (pool, newcomer, expected) => {
  expect(victimIn(pool, newcomer)).toBe(expected);
});
