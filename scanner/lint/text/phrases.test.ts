import { expect, it } from 'vitest';
import { oneOf, phrases } from './phrases.js';

it('matches whole words only', () => {
  const pattern = phrases(oneOf('cat, dogs?'));
  expect(['a cat.', 'dogs', 'category', 'hotdog'].filter((text) => pattern.test(text))).toEqual([
    'a cat.',
    'dogs',
  ]);
});

it('lets a gap span so many words, and never the end of a sentence', () => {
  const pattern = phrases('send ~2 home');
  const texts = ['send home', 'send a.txt back home', 'send it all back home', 'send it. home'];
  expect(texts.filter((text) => pattern.test(text))).toEqual(texts.slice(0, 2));
});

it.each(['a+', '(?:ab)*', 'a{2,}', String.raw`\\+`])('refuses the unbounded %s', (source) => {
  expect(() => phrases(source)).toThrow('without a bound');
});

it('takes an escaped or bracketed plus as a letter', () => {
  expect(phrases(String.raw`c\+[+*]`).test('in c++')).toBe(true);
});
