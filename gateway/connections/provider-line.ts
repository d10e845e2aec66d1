import type { ServerSpec } from '../../core/model/server.js';
import { FetchError, guardedFetch } from '../../core/net/guarded-client.js';
import type { Reach } from '../../core/net/guarded-dispatcher.js';
import type { Ask } from '../../core/net/oauth-fetch.js';
import type { Outbound } from '../../core/net/outbound.js';
import { ProviderError } from './grant.js';

const DEADLINE_MS = 10_000;
const MAX_ANSWER_BYTES = 1024 * 1024;

const HOW_TO_ALLOW =
  'If it is your own, or lies behind a proxy, name it in the server\'s entry: as "oauth.issuer", or in "oauth.allowOrigins".';

/** An origin that the server's entry names is an admin's choice. Any other was chosen by the server or its provider. */
export function reachOf(url: URL, { url: own, reach, oauth }: ServerSpec): Reach {
  const named = [reach === 'public' ? undefined : own, oauth?.issuer, ...(oauth?.allowOrigins ?? [])];
  return named.some((address) => address !== undefined && new URL(address).origin === url.origin)
    ? 'configured'
    : 'public';
}

/** Plain http is only for a named origin, and the entry's schema holds those to loopback. */
export function checkScheme(url: URL, spec: ServerSpec): void {
  if (url.protocol === 'https:') return;
  if (url.protocol !== 'http:') throw new ProviderError('OAuth leads to an address that is no web address.');
  if (reachOf(url, spec) === 'public')
    throw new ProviderError(`OAuth leads to ${url.origin}, which does not use https. ${HOW_TO_ALLOW}`);
}

/** Every request that OAuth makes for one server goes this way. */
export function lineTo(spec: ServerSpec, outbound: Outbound): Ask {
  // A refresh that is cut short may lose the only copy of the next token, so only the deadline ends one.
  const limits = { deadlineMs: DEADLINE_MS, maxBytes: MAX_ANSWER_BYTES };
  return async (request) => {
    checkScheme(request.url, spec);
    const reach = reachOf(request.url, spec);
    const { signal } = new AbortController();
    return guardedFetch(await outbound.dispatcher(reach), { ...request, ...limits, signal }).catch(
      (error: unknown) => {
        if (!(error instanceof FetchError)) throw error;
        const advice = reach === 'public' ? ` ${HOW_TO_ALLOW}` : '';
        throw new ProviderError(`Cannot ask ${request.url.origin}: ${error.message}.${advice}`);
      },
    );
  };
}
