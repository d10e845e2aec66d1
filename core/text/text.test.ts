import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileGlob } from './glob.js';
import { printable } from './printable.js';

const SEEDED = { seed: 1, numRuns: 2000 };

test('a glob matches what the obvious regular expression does', () => {
  const of = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  fc.assert(
    fc.property(of('a', 'b', '/', '*'), of('a', 'b', '/'), (pattern, text) => {
      expect(compileGlob(pattern)(text)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(text));
    }),
    SEEDED,
  );
});

test('printable text has nothing that a terminal obeys, and JSON keeps its meaning', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(printable(text)).not.toMatch(/[\p{Cc}\p{Cf}]/u);
      expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
    }),
    SEEDED,
  );
});
