import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import { bearerOf, type Principal } from '../identity/principal.js';
import { fail } from './reject.js';

export interface AuthenticationOptions {
  readonly directory: Directory;
  readonly audit: Audit;
}

/** Who is at an MCP endpoint. Where it is nobody, the challenge has been sent. */
export async function authenticate(
  { directory, audit }: AuthenticationOptions,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Principal | undefined> {
  const principal = directory.authenticate(bearerOf(request.headers.authorization), 'mcp');
  if (principal) return principal;
  audit.loginFailed({ address: request.ip, route: 'mcp' });
  const challenge = `Bearer realm="gatehouse"${request.headers.authorization ? ', error="invalid_token"' : ''}`;
  const message =
    'Send "Authorization: Bearer TOKEN" with an mcp token; an admin makes one with "gatehouse token create".';
  fail(reply.header('www-authenticate', challenge), 401, message);
  return undefined;
}
