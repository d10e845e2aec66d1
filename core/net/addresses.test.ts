import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyAddress, isOwnAddress } from './addresses.js';

const EXAMPLES = {
  public: ['1.1.1.1', '172.15.255.255', '172.32.0.0', '100.128.0.0', '2606:4700::1', '64:ff9b::101:101'],
  private: [
    '10.0.0.1',
    '172.16.0.0',
    '172.31.255.255',
    '192.168.1.1',
    '100.64.0.1',
    'fd00::1',
    '64:ff9b::a00:1',
  ],
  loopback: ['127.0.0.1', '127.255.0.9', '::1', '::ffff:7f00:1', '2130706433', '0x7f.1'],
  'link-local': ['169.254.0.1', '169.254.255.254', 'fe80::1', 'fe80::1%eth0'],
  reserved: [
    '0.0.0.0',
    '::',
    '224.0.0.1',
    '255.255.255.255',
    '192.0.2.1',
    'ff02::1',
    '2001:db8::1',
    '2002:7f00:1::',
    '::7f00:1',
    'fec0::1',
    'example.com',
    '',
  ],
};

test.for(Object.entries(EXAMPLES))('classifies %s addresses', ([expected, addresses]) => {
  expect(addresses.filter((address) => classifyAddress(address) !== expected)).toEqual([]);
});

test('writing an IPv4 address as IPv6 does not change its class', () => {
  const sameClass = (address: string) =>
    [`::ffff:${address}`, `64:ff9b::${address}`].every(
      (wrapped) => classifyAddress(wrapped) === classifyAddress(address),
    );
  expect(fc.check(fc.property(fc.ipV4(), sameClass), { seed: 1, numRuns: 2000 }).counterexample).toBeNull();
});

test("knows the machine's own addresses", () => {
  const own = ['192.0.2.7', '2001:db8::7'];
  for (const address of ['127.0.0.2', '::1', '0.0.0.0', '::', '::ffff:192.0.2.7', '2001:db8:0::7'])
    expect(isOwnAddress(address, own)).toBe(true);
  expect(isOwnAddress('192.0.2.8', own)).toBe(false);
});
