import fc from 'fast-check';
import { expect, test } from 'vitest';
import { storable } from '../../core/text/printable.js';
import { assertionOf } from './claims.js';

const read = (claims, groupsClaim = 'groups') =>
  assertionOf({ sub: 's', ...claims }, { issuer: 'i', groupsClaim });

test('groups come from a list, one name, a claim named by a URL, or a path', () => {
  expect(read({ groups: ['b', 'a', 'b', 7, null, {}] }).groups).toEqual(['7', 'a', 'b']);
  expect(read({ groups: 'Domain Admins' }).groups).toEqual(['Domain Admins']);
  expect(read({ 'https://example.com/groups': ['a'] }, 'https://example.com/groups').groups).toEqual(['a']);
  expect(read({ realm_access: { roles: ['a'] } }, 'realm_access.roles').groups).toEqual(['a']);
  expect(read({}, 'constructor.name').groups).toBeUndefined();
});

test('an address that the provider has not verified is not used as a name', () => {
  expect(read({ email: 'dev@example.com', email_verified: false })).toMatchObject({
    name: undefined,
    email: undefined,
  });
});

test('whatever the claims hold, what is taken from them can be stored', () => {
  const value = fc.oneof(fc.jsonValue(), fc.string({ unit: fc.constantFrom('a', '\0', '\uD800') }));
  const claims = fc.record({ email: value, preferred_username: value, groups: fc.array(value), iat: value });
  fc.assert(
    fc.property(claims, (given) => {
      const { name = '', email = '', groups, issuedAt } = read(given);
      for (const text of [name, email, ...groups]) expect(storable(text)).toBe(text);
      expect(issuedAt >= 0 && issuedAt <= Date.now()).toBe(true);
    }),
    { seed: 7519 },
  );
});
