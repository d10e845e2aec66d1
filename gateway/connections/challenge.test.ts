import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bearerChallenge, scopesIn } from './challenge.js';

test('any quoted value is read back, whatever challenges stand around it', () => {
  const quote = (value) => `"${value.replaceAll(/["\\]/g, '\\$&')}"`;
  fc.assert(
    fc.property(fc.string(), fc.string(), (ours, theirs) => {
      const header = `Basic scope=${quote(theirs)}, bearer error=x, Scope = ${quote(ours)}, DPoP scope=${quote(theirs)}`;
      expect(Object.fromEntries(bearerChallenge(header))).toEqual({ error: 'x', scope: ours });
    }),
    { seed: 9 },
  );
});

test('challenges may come in several headers, and a URL without quotes', () => {
  const found = bearerChallenge([
    'Negotiate abc==',
    'Bearer resource_metadata=https://example.com/about?a=b',
  ]);
  expect([...found]).toEqual([['resource_metadata', 'https://example.com/about?a=b']]);
});

test('only well-formed scopes are kept, each once', () => {
  expect(scopesIn('read  files:write read "x" a\0b')).toEqual(['read', 'files:write']);
});
