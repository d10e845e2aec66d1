import ipaddr from 'ipaddr.js';

/** `reserved` is every other block that is not routed on the internet: multicast, documentation, `0.0.0.0`. */
export type AddressClass = 'public' | 'private' | 'loopback' | 'link-local' | 'reserved';

const CLASS_OF_RANGE: Readonly<Record<string, AddressClass>> = {
  unicast: 'public',
  loopback: 'loopback',
  linkLocal: 'link-local',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
};

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');

/** Makes no connection and no look-up. Text that is not an address is never `public`. */
export function classifyAddress(text: string): AddressClass {
  if (!ipaddr.isValid(text)) return 'reserved';
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv6) {
    // On an IPv6-only network this is how every IPv4 host is reached, private ones included.
    if (address.match(NAT64)) return classifyAddress(address.toByteArray().slice(12).join('.'));
    if (address.range() === 'unicast' && !address.match(GLOBAL_UNICAST)) return 'reserved';
  }
  return CLASS_OF_RANGE[address.range()] ?? 'reserved';
}

/** Whether a connection to `text` would end on the machine whose interfaces have `ownAddresses`. */
export function isOwnAddress(text: string, ownAddresses: readonly string[]): boolean {
  const address = ipaddr.process(text);
  return (
    ['loopback', 'unspecified'].includes(address.range()) ||
    ownAddresses.some((own) => ipaddr.process(own).toString() === address.toString())
  );
}
