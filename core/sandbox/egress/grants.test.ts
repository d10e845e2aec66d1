import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { canonicalHost, egressGrantSchema, grantFor, parseEgressGrant } from '../../model/egress.js';
import { InputError } from '../../model/errors.js';
import { isListed, mayDial } from './grants.js';

const lists = (grant: string, host: string, port = 443) =>
  isListed([parseEgressGrant(grant)], canonicalHost(host) ?? '', port);

test.for([
  ['API.example.com.', 'api.EXAMPLE.com', 'example.com'],
  ['*.example.com', 'a.b.example.com', 'example.com'],
  ['*.example.com', 'a.example.com', 'notexample.com'],
  ['bücher.example', 'xn--bcher-kva.example', 'bucher.example'],
  ['10.1.0.0/16', '10.1.255.1', '10.2.0.1'],
  ['10.0.0.5:443', '::ffff:10.0.0.5', '10.0.0.50'],
  ['[fd00::/8]:443', '[fd12::1]', 'fe80::1'],
  ['::1', 'localhost', '127.0.0.1'],
  ['localhost', '127.0.0.1', '127.0.0.2'],
] as const)('%s opens %s and not %s', ([grant, opened, closed]) => {
  expect([lists(grant, opened), lists(grant, closed)]).toEqual([true, false]);
});

test.for([
  ['*', 'whole network'],
  ['*:443', 'whole network'],
  ['*.com', 'too broad'],
  ['*.co.uk', 'too broad'],
  ['*.github.io', 'too broad'],
  ['0.0.0.0/0', 'too broad'],
  ['2000::/8', 'too broad'],
  ['api.*.com', 'stands first'],
  ['*example.com', 'stands first'],
  ['*.0.0.1', 'stands first'],
  ['https://example.com', 'not a URL'],
  ['example.com/path', 'no path'],
  ['example.com:0', 'a port'],
  ['example.com:65536', 'a port'],
  ['example.com:', 'a port'],
  ['010.0.0.1', 'write this address as 8.0.0.1'],
  ['user@example.com', 'expected a host'],
  ['a b', 'expected a host'],
  ['', 'expected a host'],
] as const)('"%s" is refused', ([grant, reason]) => {
  expect(egressGrantSchema.safeParse(grant).error?.issues[0]?.message).toContain(reason);
});

test('a listed name opens only public addresses, unless the address is listed too', () => {
  const name = [parseEgressGrant('db.example.com:5432')];
  expect(mayDial(name, '1.1.1.1', 5432)).toBe(true);
  for (const address of ['10.0.0.5', '127.0.0.1', '169.254.0.1', '0.0.0.0', 'fd00::1', '::ffff:10.0.0.5'])
    expect(mayDial(name, address, 5432)).toBe(false);
  const withRange = [...name, parseEgressGrant('10.0.0.0/24:5432')];
  expect([mayDial(withRange, '10.0.0.5', 5432), mayDial(withRange, '10.0.0.5', 22)]).toEqual([true, false]);
});

describe('for any input', () => {
  const runs = { seed: 1, numRuns: 2000 };
  const label = fc.stringMatching(/^[a-w][a-z0-9]{0,8}$/);
  const name = fc.array(label, { minLength: 3, maxLength: 5 }).map((labels) => labels.join('.'));
  const host = fc.oneof(name, fc.ipV4(), fc.ipV6());
  const port = fc.integer({ min: 1, max: 65_535 });
  const nearMiss = fc
    .array(
      fc.oneof(
        fc.constantFrom(...'*.:/[]%@ \n018af'.split('')),
        host,
        fc.string({ unit: 'binary', maxLength: 2 }),
      ),
      { maxLength: 6 },
    )
    .map((parts) => parts.join(''));

  test('the parser gives a grant that can be applied, or an InputError', () => {
    fc.assert(
      fc.property(nearMiss, host, (text, target) => {
        const outcome = attempt(() => lists(text, target));
        expect(typeof outcome === 'boolean' || outcome instanceof InputError).toBe(true);
      }),
      runs,
    );
  });

  test('a canonical host is its own canonical form, and is safe in a header', () => {
    fc.assert(
      fc.property(nearMiss, (text) => {
        const canonical = canonicalHost(text) ?? 'refused';
        expect(canonicalHost(canonical)).toBe(canonical);
        expect(canonical).toMatch(/^[\w.:-]+$/);
      }),
      runs,
    );
  });

  test('the grant offered for a blocked attempt opens that host and port alone', () => {
    fc.assert(
      fc.property(host, port, host, port, (one, itsPort, other, otherPort) => {
        const grant = grantFor(canonicalHost(one) ?? '', itsPort);
        expect(lists(grant, one, itsPort)).toBe(true);
        expect(lists(grant, one, otherPort)).toBe(otherPort === itsPort);
        expect(lists(grant, other, itsPort)).toBe(canonicalHost(other) === canonicalHost(one));
      }),
      runs,
    );
  });

  test('a wildcard opens names below its suffix and no look-alike', () => {
    fc.assert(
      fc.property(name, label, (suffix, extra) => {
        expect(lists(`*.${suffix}`, `${extra}.${suffix}`)).toBe(true);
        for (const other of [suffix, `${extra}${suffix}`, `a.${suffix}.x${extra}`])
          expect(lists(`*.${suffix}`, other)).toBe(false);
      }),
      runs,
    );
  });
});

function attempt(work: () => unknown) {
  try {
    return work();
  } catch (error) {
    return error;
  }
}
