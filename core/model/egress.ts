import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { InputError, messageOf } from './errors.js';

/** What one entry of an `egress` list opens. With no port it opens every port. */
export type EgressGrant = { readonly port?: number } & (
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'subdomains'; readonly suffix: string }
  | { readonly kind: 'addresses'; readonly range: string }
);

const HOST_NAME = /^(?=.{1,253}$)[a-z0-9_][\w-]{0,62}(\.[a-z0-9_][\w-]{0,62})*$/;
const COUNTRY_SUFFIX = /^(ac|co|com|edu|go|gov|ne|net|or|org)\.[a-z]{2}$/;

/** Anyone can have a name below these, so a wildcard over one is a way out to anyone. Not exhaustive. */
const SHARED_HOSTING = new Set([
  'amazonaws.com',
  'appspot.com',
  'azurewebsites.net',
  'blob.core.windows.net',
  'cloudfront.net',
  'fly.dev',
  'github.io',
  'herokuapp.com',
  'netlify.app',
  'ngrok-free.app',
  'ngrok.io',
  'nip.io',
  'pages.dev',
  'run.app',
  's3.amazonaws.com',
  'sslip.io',
  'trycloudflare.com',
  'vercel.app',
  'workers.dev',
]);

/** The one spelling of a host name or address that grants are compared with. Undefined if it is neither. */
export function canonicalHost(text: string): string | undefined {
  const bare = text.replace(/^\[(.*)\]$/, '$1');
  if (bare.includes(':'))
    return ipaddr.IPv6.isValid(bare) && !bare.includes('%') ? ipaddr.process(bare).toString() : undefined;
  // The URL parser lower-cases, encodes international names and reads `0x7f.1` as a resolver would.
  if (/[\s/\\?#@%]/.test(bare) || !URL.canParse(`http://${bare}`)) return undefined;
  const host = new URL(`http://${bare}`).hostname.replace(/\.$/, '');
  return HOST_NAME.test(host) ? host : undefined;
}

export function isAddress(host: string): boolean {
  return ipaddr.IPv4.isValidFourPartDecimal(host) || ipaddr.IPv6.isValid(host);
}

/** Reads `name`, `*.suffix`, an address or a CIDR range, each with an optional `:port`. */
export function parseEgressGrant(text: string): EgressGrant {
  if (text.includes('://')) throw new InputError('expected a host such as api.example.com, not a URL');
  const [, bracketed, plain, portText] = /^(?:\[(.+)\]|([^:]+))(?::([^:]*))?$/.exec(text) ?? [];
  const target = bracketed ?? plain ?? text;
  const port = portText === undefined ? {} : { port: parsePort(portText) };
  if (target.includes('*')) return { kind: 'subdomains', suffix: parseSuffix(target), ...port };
  if (target.includes('/')) return { kind: 'addresses', range: parseRange(target), ...port };

  const host = canonicalHost(target);
  if (host === undefined)
    throw new InputError('expected a host name, *.suffix or an address, with an optional :port');
  if (!isAddress(host)) return { kind: 'name', name: host, ...port };
  if (!isAddress(target)) throw new InputError(`write this address as ${host}`);
  return { kind: 'addresses', range: `${host}/${host.includes(':') ? 128 : 32}`, ...port };
}

function parsePort(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InputError('a port is a number from 1 to 65535');
}

function parseSuffix(pattern: string): string {
  if (pattern === '*') throw new InputError('"*" would open the whole network; list the hosts');
  const suffix = pattern.startsWith('*.') ? canonicalHost(pattern.slice(2)) : undefined;
  if (suffix === undefined || isAddress(suffix))
    throw new InputError('a wildcard stands first and before a domain, as in *.example.com');
  if (!suffix.includes('.') || COUNTRY_SUFFIX.test(suffix) || SHARED_HOSTING.has(suffix))
    throw new InputError(`*.${suffix} is too broad, since anyone can have a name there; list the hosts`);
  return suffix;
}

function parseRange(text: string): string {
  if (!ipaddr.isValidCIDR(text) || !isAddress(text.split('/')[0] ?? '') || text.includes('%'))
    throw new InputError('expected a host with no path, or a range such as 10.0.0.0/24');
  const [address, bits] = ipaddr.parseCIDR(text);
  const shortest = address.kind() === 'ipv4' || address.range() === 'uniqueLocal' ? 8 : 32;
  if (bits < shortest) throw new InputError(`this range is too broad; the widest is /${shortest}`);
  return `${address.toString()}/${bits}`;
}

/** One entry of a server's `egress` list. It stays as it was written. */
export const egressGrantSchema = z.string().superRefine((text, context) => {
  try {
    parseEgressGrant(text);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
  }
});

/** The entry that opens exactly this host and port. */
export function grantFor(host: string, port: number): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Stands for the host in the count of a flood that went to too many hosts to list. Its port is 0. */
export const MANY_HOSTS = '*';

/** Connections that a server tried to make. A flood arrives as one entry with a `count` above 1. */
export interface EgressAttempt {
  readonly serverId: string;
  readonly host: string;
  readonly port: number;
  readonly allowed: boolean;
  /** Why it was blocked. */
  readonly reason?: 'not-listed' | 'private-address' | 'gateway-address';
  /** With `private-address`: where the listed name led. Granting this address opens the way. */
  readonly address?: string;
  readonly count: number;
}
