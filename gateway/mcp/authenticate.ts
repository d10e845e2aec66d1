import type { FastifyReply, FastifyRequest } from 'fastify';
import type { SignInSettings } from '../../core/model/sign-in.js';
import { quoted } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { OpenResponses } from '../identity/open-responses.js';
import { bearerOf, type Principal } from '../identity/principal.js';
import type { Admitted, BearerCheck, Refused } from '../oauth/bearer-check.js';
import { MCP_SCOPE, METADATA_PATH, originAsAsked } from '../oauth/endpoints.js';
import { authorizationServers } from '../oauth/resource-metadata.js';
import { fail } from './reject.js';

export interface AuthenticationOptions {
  readonly settings: SignInSettings;
  readonly bearers: BearerCheck;
  readonly responses: OpenResponses;
  readonly audit: Audit;
  readonly publicUrl: () => string;
}

const NO_TOKEN: Refused = {
  status: 401,
  message:
    'Sign in through OAuth, or send "Authorization: Bearer TOKEN" with an mcp token; an admin makes one with "gatehouse token create".',
};

/** Who is at an MCP endpoint. Where it is nobody, the challenge has been sent. */
export async function authenticate(
  options: AuthenticationOptions,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Principal | undefined> {
  const token = bearerOf(request.headers.authorization);
  const checked = token ? await options.bearers.check(token, `${baseOf(request)}/mcp`) : NO_TOKEN;
  const outcome = ('principal' in checked && beyondReach(checked.principal, request)) || checked;
  if ('principal' in outcome) {
    options.responses.add(outcome.principal.tokenId, reply.raw, streamEndOf(request, outcome));
    return outcome.principal;
  }
  if (outcome.status === 503) reply.header('retry-after', 5);
  else {
    if (outcome === checked) options.audit.loginFailed({ address: request.ip, route: 'mcp' });
    const wasTried = outcome.status === 401 && request.headers.authorization !== undefined;
    const error = outcome.neededScopes ? 'insufficient_scope' : wasTried ? 'invalid_token' : undefined;
    reply.header('www-authenticate', challenge(options, request, error, outcome.neededScopes));
  }
  fail(reply, outcome.status, outcome.message);
  return undefined;
}

/** Asked before the server is looked up, so that a narrow token cannot learn which others there are. */
function beyondReach({ servers }: Principal, { params }: FastifyRequest): Refused | undefined {
  const { server } = params as { server?: string };
  if (server === undefined || !servers || servers.includes(server)) return undefined;
  return {
    status: 403,
    message: `This token does not reach the server ${quoted(server)}.`,
    neededScopes: [MCP_SCOPE],
  };
}

/** RFC 6750, with the pointer of RFC 9728 that lets a client find its way from the URL alone. */
function challenge(
  { settings, publicUrl }: AuthenticationOptions,
  request: FastifyRequest,
  error: 'invalid_token' | 'insufficient_scope' | undefined,
  neededScopes?: readonly string[],
): string {
  const { issuers, scopes } = authorizationServers(settings, publicUrl());
  const path = `${baseOf(request)}/${request.routeOptions.url?.endsWith('/mcp') ? 'mcp' : 'sse'}`;
  const parameters = {
    realm: 'gatehouse',
    error,
    resource_metadata:
      issuers.length > 0 && originAsAsked(request.headers.host, publicUrl()) + METADATA_PATH + path,
    scope: (neededScopes ?? scopes).join(' '),
  };
  const given = Object.entries(parameters).filter(([, value]) => value);
  return `Bearer ${given.map(([name, value]) => `${name}="${value}"`).join(', ')}`;
}

/** From what the router understood, so that no other spelling of a path is another audience. */
function baseOf({ params }: FastifyRequest): string {
  const { server, toolset } = params as { server?: string; toolset?: string };
  if (server !== undefined) return `/servers/${encodeURIComponent(server)}`;
  return toolset === undefined ? '' : `/toolsets/${encodeURIComponent(toolset)}`;
}

/**
 * A call may finish after its access token has expired, but a standing stream may not go on. In the old
 * transport the stream is the session and cannot be opened again, so it lasts as long as a grant of ours.
 */
function streamEndOf(
  { method, headers }: FastifyRequest,
  { expiresAt, hasGrant }: Admitted,
): number | undefined {
  if (method !== 'GET') return headers['mcp-method'] === 'subscriptions/listen' ? expiresAt : undefined;
  return hasGrant && headers['mcp-session-id'] === undefined ? undefined : expiresAt;
}
