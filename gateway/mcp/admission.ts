import type { FastifyReply, FastifyRequest } from 'fastify';
import { quoted } from '../../core/text/printable.js';
import { type Installed, MODES, Scope } from '../calls/scope.js';
import type { Principal } from '../identity/principal.js';
import { baseOfToolset } from '../toolsets/curation.js';
import { fail } from './reject.js';

/** Each MCP endpoint is served below each of these. */
export const BASES = ['', '/servers/:server', baseOfToolset(':toolset')];

/** What this principal reaches at this URL. Where that is nothing, the refusal has been sent. */
export function scopeOf(
  installed: Installed,
  { servers: reach }: Principal,
  request: FastifyRequest,
  reply: FastifyReply,
): Scope | void {
  const { server, toolset } = request.params as { server?: string; toolset?: string };
  const { mode: asked } = request.query as { mode?: unknown };
  const mode = MODES.find((known) => known === asked);
  if (mode !== asked) return fail(reply, 400, `The URL's "mode" must be ${MODES.join(' or ')}.`);

  if (toolset !== undefined) {
    if (!installed.curation.toolsets.find(toolset))
      return fail(reply, 404, `There is no toolset named ${quoted(toolset)}.`);
    return new Scope(installed, { base: baseOfToolset(toolset), toolset, mode }, reach);
  }
  if (server === undefined) return new Scope(installed, { base: '', mode }, reach);
  const only = installed.registry.find(server);
  if (!only) return fail(reply, 404, `There is no server named ${quoted(server)}.`);
  return new Scope(installed, { base: `/servers/${server}`, only, mode }, reach);
}
