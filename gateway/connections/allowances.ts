// Where openid-client keeps to the letter of a specification and many providers do not.
import type { ClientAuth } from 'openid-client';
import { jsonIn } from '../../core/model/unchecked.js';
import type { GuardedResponse } from '../../core/net/guarded-client.js';

/** The library also escapes `-`, `_` and `.`. That is allowed but not needed, and many providers never unescape. */
export function basicAuthentication(secret: string): ClientAuth {
  return (_provider, { client_id: id }, _body, headers) => {
    const pair = [id, secret].map((part) => encodeURIComponent(part.toWellFormed())).join(':');
    headers.set('authorization', `Basic ${btoa(pair)}`);
  };
}

/** RFC 7591 asks for status 201, and for an expiry beside every secret. Neither matters to us. */
export function asRegistration(response: GuardedResponse): GuardedResponse {
  const client = jsonIn(response.text);
  if (response.status >= 300 || typeof client !== 'object') return response;
  return { ...response, status: 201, text: JSON.stringify({ ...client, client_secret_expires_at: 0 }) };
}
