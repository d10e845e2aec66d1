import { expect, test } from 'vitest';
import { revealHidden } from './hidden-characters.js';

test.each([
  ['a\u202eb', 'a\\u202eb'],
  ['a\u200b\u0000', 'a\\u200b\\u0000'],
  ['\u{e0041}', '\\udb40\\udc41'],
  ['naïve 日本語 🙂\n\t<b>', 'naïve 日本語 🙂\n\t<b>'],
])('%j reads %j', (text, shown) => {
  expect(revealHidden(text)).toBe(shown);
});
