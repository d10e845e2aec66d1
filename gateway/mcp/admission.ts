import type { FastifyReply, FastifyRequest } from 'fastify';
import { quoted } from '../../core/text/printable.js';
import { Scope } from '../calls/scope.js';
import type { Principal } from '../identity/principal.js';
import type { ServerRegistry } from '../servers/registry.js';
import type { Curation } from '../toolsets/curation.js';
import { fail } from './reject.js';

/** Each MCP endpoint is served below each of these. */
export const BASES = ['', '/servers/:server'];

export interface AdmissionOptions {
  readonly registry: ServerRegistry;
  readonly curation?: Curation;
}

/** What this principal reaches at this URL. Where that is nothing, the refusal has been sent. */
export function scopeOf(
  { registry }: AdmissionOptions,
  { servers: reach }: Principal,
  request: FastifyRequest,
  reply: FastifyReply,
): Scope | void {
  const { server } = request.params as { server?: string };
  if (server === undefined) return new Scope(registry, { base: '' }, reach);
  // Before the look-up, so that a narrow token cannot learn which other servers there are.
  if (reach && !reach.includes(server)) {
    reply.header('www-authenticate', 'Bearer realm="gatehouse", error="insufficient_scope"');
    return fail(reply, 403, `This token does not reach the server ${quoted(server)}.`);
  }
  const only = registry.find(server);
  if (!only) return fail(reply, 404, `There is no server named ${quoted(server)}.`);
  return new Scope(registry, { base: `/servers/${server}`, only }, reach);
}
