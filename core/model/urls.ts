import { z } from 'zod';

export function isLoopbackHost(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

export const webUrl = z.url({ protocol: /^https?$/, error: 'expected an http or https URL', abort: true });

/** For an address that is sent credentials, or whose answers are relied on. */
export const secureUrl = webUrl.refine((url) => {
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || isLoopbackHost(hostname);
}, 'plain http is allowed only to loopback; use https');
