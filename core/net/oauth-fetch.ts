import type { CustomFetch } from 'openid-client';
import { FetchError, type GuardedRequest, type GuardedResponse } from './guarded-client.js';

/** One request through the guarded client, with the reach and the limits of whoever supplies it. */
export type Ask = (
  request: Pick<GuardedRequest, 'url' | 'accept' | 'authorization' | 'post'>,
) => Promise<GuardedResponse>;

/** What openid-client uses in place of `fetch`. */
export function oauthFetch(ask: Ask): CustomFetch {
  return async (url, { method, headers, body }) => {
    const post =
      method === 'POST'
        ? { type: headers['content-type'] ?? '', body: await new Response(body).text() }
        : undefined;
    const { accept, authorization } = headers;
    const { status, text, headers: answered } = await ask({ url: new URL(url), accept, authorization, post });
    if (status > 599) throw new FetchError(`it answered with HTTP ${status}`);
    return new Response(text || null, {
      status,
      headers: { 'content-type': String(answered['content-type']) },
    });
  };
}
