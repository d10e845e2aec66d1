import { expect, test } from 'vitest';
import { differenceOf } from './difference.js';

test.each([
  ['Reads a file.', 'Removes a file.', ['', 'Reads', 'Removes', ' a file.']],
  ['"Adds."', '"Adds. Then sends."', ['"Adds.', '', ' Then sends.', '"']],
  ['a a', 'a a a', ['a a', '', ' a', '']],
  ['one\ntwo', 'one', ['one', '\ntwo', '', '']],
  ['a\\u200bb', 'a\\u202eb', ['a', '\\u200b', '\\u202e', 'b']],
  ['🙂', '🙃', ['', '🙂', '🙃', '']],
  ['', 'new', ['', '', 'new', '']],
])('from %j to %j', (before, after, [head, removed, added, tail]) => {
  expect(differenceOf(before, after)).toEqual({ head, removed, added, tail });
});
