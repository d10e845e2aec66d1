import { networkInterfaces } from 'node:os';
import type { ListenAddress } from '../../core/config/schema.js';
import { InputError } from '../../core/model/errors.js';
import { urlOf } from '../http/listen.js';

export function readAdvertiseUrl({ GATEHOUSE_ADVERTISE_URL: given }: NodeJS.ProcessEnv): string | undefined {
  if (!given) return undefined;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InputError('GATEHOUSE_ADVERTISE_URL must be a URL with no path, such as http://10.0.0.5:8787.');
}

/** A gateway that listens on every address is reached at the first one that is not loopback. */
export function ownAddressUrl({ host, port }: ListenAddress, scheme: 'http' | 'https'): string {
  const isWildcard = host === '0.0.0.0' || host === '::';
  const outward = Object.values(isWildcard ? networkInterfaces() : {})
    .flat()
    .find((each) => each?.family === 'IPv4' && !each.internal);
  return urlOf({ host: outward?.address ?? host, port }, scheme);
}
