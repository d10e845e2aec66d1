import ipaddr from 'ipaddr.js';
import { type EgressGrant, isAddress } from '../../model/egress.js';
import { classifyAddress } from '../../net/addresses.js';

export const LOCALHOST = ['127.0.0.1', '::1'];

/** Whether the list names this host. A name that it does not is never even looked up. */
export function isListed(grants: readonly EgressGrant[], host: string, port: number): boolean {
  return grants.some((grant) => opensPort(grant, port) && coversHost(grant, host));
}

/** A listed name opens its public addresses. Any other address must be listed itself. */
export function mayDial(grants: readonly EgressGrant[], address: string, port: number): boolean {
  return classifyAddress(address) === 'public' || isListed(grants, address, port);
}

/** The ports that the list spells out for this host. */
export function namedPorts(grants: readonly EgressGrant[], host: string): number[] {
  return grants.flatMap((grant) => (grant.port !== undefined && coversHost(grant, host) ? [grant.port] : []));
}

function opensPort(grant: EgressGrant, port: number): boolean {
  return grant.port === undefined || grant.port === port;
}

function coversHost(grant: EgressGrant, host: string): boolean {
  switch (grant.kind) {
    case 'name':
      return grant.name === host || (grant.name === 'localhost' && LOCALHOST.includes(host));
    case 'subdomains':
      return host.endsWith(`.${grant.suffix}`);
    case 'addresses':
      return (host === 'localhost' ? LOCALHOST : [host]).some((address) => inRange(address, grant.range));
  }
}

function inRange(host: string, range: string): boolean {
  if (!isAddress(host)) return false;
  const address = ipaddr.process(host);
  const [network, bits] = ipaddr.parseCIDR(range);
  return address.kind() === network.kind() && address.match(network, bits);
}
