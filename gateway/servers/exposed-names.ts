import { createHash } from 'node:crypto';

/** Model APIs allow 64 characters, and clients put a prefix of their own in front. */
const MAX_EXPOSED_LENGTH = 48;

const SEPARATOR = '__';
const USABLE = /^[\w-]+$/;
const HASH_SUFFIX = /--[\da-f]{8}$/;
const URI_SCHEME = 'gatehouse://';

/**
 * A tool's or prompt's name on `/mcp`. It depends on nothing but the two names, so it never changes.
 * A server's name has no underscore, and a name that looks hashed is hashed too, so none can pose as another.
 */
export function exposedName(server: string, name: string): string {
  const plain = `${server}${SEPARATOR}${name}`;
  if (USABLE.test(name) && plain.length <= MAX_EXPOSED_LENGTH && !HASH_SUFFIX.test(name)) return plain;
  const suffix = `--${createHash('sha256').update(name, 'utf16le').digest('hex').slice(0, 8)}`;
  return plain.slice(0, MAX_EXPOSED_LENGTH - suffix.length).replaceAll(/[^\w-]/g, '_') + suffix;
}

/** Whose table to look an exposed name up in. */
export function serverOfName(exposed: string): string | undefined {
  const end = exposed.indexOf(SEPARATOR);
  return end > 0 ? exposed.slice(0, end) : undefined;
}

export function exposedUri(server: string, uri: string): string {
  return `${URI_SCHEME}${server}/${uri}`;
}

export function parseExposedUri(exposed: string): { server: string; uri: string } | undefined {
  const end = exposed.indexOf('/', URI_SCHEME.length);
  if (!exposed.startsWith(URI_SCHEME) || end === -1) return undefined;
  return { server: exposed.slice(URI_SCHEME.length, end), uri: exposed.slice(end + 1) };
}
