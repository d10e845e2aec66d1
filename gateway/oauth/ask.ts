import type { Reach } from '../../core/net/guarded-dispatcher.js';
import type { Ask } from '../../core/net/oauth-fetch.js';
import type { Outbound } from '../../core/net/outbound.js';

const DEADLINE_MS = 10_000;
const MAX_BYTES = 1024 * 1024;

/** Every request that signing in makes goes through the guarded client. */
export function askOver(outbound: Outbound, reach: Reach): Ask {
  return async (request) => {
    const { guardedFetch } = await import('../../core/net/guarded-client.js');
    return guardedFetch(await outbound.dispatcher(reach), {
      ...request,
      deadlineMs: DEADLINE_MS,
      maxBytes: MAX_BYTES,
      signal: new AbortController().signal,
    });
  };
}
