import type { FastifyInstance } from 'fastify';
import type { SignInSettings } from '../../core/model/sign-in.js';
import { endpointAt, MCP_SCOPE, METADATA_PATH, originAsAsked } from './endpoints.js';

/** Where clients can get a token, and the scopes to ask the first of them for, which is the one that they use. */
export function authorizationServers(
  { oauth, providers }: SignInSettings,
  publicUrl: string,
): { issuers: string[]; scopes: readonly string[] } {
  const servers = [
    ...(oauth.enabled ? [{ issuer: publicUrl, requiredScopes: [MCP_SCOPE] }] : []),
    ...Object.values(providers).filter(({ acceptTokens }) => acceptTokens),
  ];
  return { issuers: servers.map(({ issuer }) => issuer), scopes: servers[0]?.requiredScopes ?? [] };
}

/** RFC 9728. Every well-formed name has a document, so that a stranger cannot learn which servers exist. */
export function serveResourceMetadata(
  app: FastifyInstance,
  settings: SignInSettings,
  publicUrl: () => string,
): void {
  for (const route of [METADATA_PATH, `${METADATA_PATH}/*`]) {
    app.get<{ Params: { '*'?: string } }>(route, ({ params, headers }, reply) => {
      const path = params['*'] ? `/${params['*']}` : '';
      const { issuers, scopes } = authorizationServers(settings, publicUrl());
      if (issuers.length === 0 || !endpointAt(path)) return reply.callNotFound();
      return {
        resource: originAsAsked(headers.host, publicUrl()) + path,
        resource_name: 'Gatehouse',
        authorization_servers: issuers,
        scopes_supported: scopes.length > 0 ? scopes : undefined,
        bearer_methods_supported: ['header'],
      };
    });
  }
}
