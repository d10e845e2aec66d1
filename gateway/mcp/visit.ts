import type { IncomingHttpHeaders } from 'node:http';
import type { Limits } from '../../core/config/schema.js';
import { asObject, asString, type Json } from '../../core/json/value.js';
import { shorten } from '../../core/text/printable.js';
import type { Methods } from '../calls/methods.js';
import type { Scope } from '../calls/scope.js';
import type { Principal } from '../identity/principal.js';
import type { Audience } from './audience.js';
import type { Channel } from './channel.js';
import type { SessionStore } from './legacy/session-store.js';

export const MAX_SUBSCRIPTIONS = 1000;

/** What the endpoints of both eras work with. */
export interface Endpoints {
  readonly methods: Methods;
  readonly audience: Audience;
  readonly limits: Limits;
  readonly sessionStore: SessionStore;
}

/** One authenticated HTTP request. */
export interface Visit {
  readonly principal: Principal;
  readonly scope: Scope;
  readonly headers: IncomingHttpHeaders;
  readonly channel: Channel;
}

export function headerOf({ headers }: Visit, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export function clientNameOf(info: Json | undefined): string | undefined {
  const { name, version } = asObject(info) ?? {};
  // A copy, since a slice would keep the whole request alive for as long as the session.
  return typeof name === 'string'
    ? structuredClone(shorten(`${name} ${asString(version) ?? ''}`.trim(), 200))
    : undefined;
}
