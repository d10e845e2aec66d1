import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KnownSecrets } from './known-secrets.js';

test('a held token is hidden wherever it stands, among any others', () => {
  const token = fc.stringMatching(/^[\w.~+/-]{8,80}$/).map((rest) => `eyJ${rest}`);
  const around = fc.string({ unit: fc.constantFrom(' ', '"', '=', 'é', '\n'), maxLength: 20 });
  fc.assert(
    fc.property(fc.array(token, { minLength: 1 }), around, around, (tokens, before, after) => {
      const known = new KnownSecrets();
      for (const [holder, value] of tokens.entries()) known.hold(String(holder), [value]);
      for (const value of tokens) expect(known.redact(before + value + after)).not.toContain(value);
      expect(known.redact(before + after)).toBe(before + after);
    }),
    { seed: 9 },
  );
});

test("a holder's latest tokens are remembered, and the oldest are not", () => {
  const known = new KnownSecrets();
  const token = (round) => `access-token-number-${round}-of-many`;
  known.hold('other', [token('other')]);
  for (let round = 0; round < 50; round++) known.hold('user', [token(round), 'a-lasting-refresh-token']);
  expect(
    known.redact([token(49), token(48), token('other'), 'a-lasting-refresh-token', token(1)].join()),
  ).toBe(`[redacted],[redacted],[redacted],[redacted],${token(1)}`);
});
