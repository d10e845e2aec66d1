import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { networkOf, type Throttle, ThrottledError } from '../identity/throttle.js';
import type { AuthorizationServer } from './authorization-server.js';
import type { AuthorizationServerOptions } from './configuration.js';
import { MCP_SCOPE, OAUTH_PATHS } from './endpoints.js';

/** For one address in a quarter of an hour, which may be a whole office behind one router. */
const REGISTRATIONS = 200;
const AUTHORIZATIONS = 1000;
const MAX_QUERY_LENGTH = 8192;

/** Parameters of OpenID Connect, which this server does not offer. */
const IGNORED_PARAMETERS = ['nonce', 'max_age', 'claims', 'acr_values', 'id_token_hint'];

export type LazyAuthorizationServer = () => Promise<AuthorizationServer>;

/** oidc-provider is large, so a gateway that sees only tokens never loads it. */
export function loadLazily(options: AuthorizationServerOptions, log: Logger): LazyAuthorizationServer {
  let loading: Promise<AuthorizationServer> | undefined;
  async function load(): Promise<AuthorizationServer> {
    // As it loads on Node 20 it prints that it wants a newer one. Our tests run it there.
    const warn = globalThis.console.warn.bind(globalThis.console);
    Object.assign(globalThis.console, { warn: (text: string) => log.debug(text) });
    const loaded = await import('./authorization-server.js').finally(() =>
      Object.assign(globalThis.console, { warn }),
    );
    return new loaded.AuthorizationServer(options, log);
  }
  return () => (loading ??= load());
}

export async function authorizationServerRoutes(
  app: FastifyInstance,
  { server, throttle }: { server: LazyAuthorizationServer; throttle: Throttle },
): Promise<void> {
  // The library reads bodies itself, up to 56 KiB.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _payload, done) => done(null));
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({
      'x-frame-options': 'DENY',
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
    });
  });
  app.setErrorHandler((error, _request, reply) => {
    if (error instanceof ThrottledError) {
      const body = { error: 'temporarily_unavailable', error_description: error.message };
      return reply.code(429).header('retry-after', error.seconds).send(body);
    }
    const { statusCode = 500 } = error as { statusCode?: number };
    if (statusCode >= 500) app.log.error({ err: error }, 'An OAuth request failed');
    return reply.code(statusCode).send({ error: statusCode >= 500 ? 'server_error' : 'invalid_request' });
  });

  const on = (
    method: 'GET' | 'POST',
    url: string,
    prepare?: (request: FastifyRequest) => Promise<void>,
  ): void => {
    app.route({
      method,
      url,
      exposeHeadRoute: false,
      async handler(request, reply) {
        await prepare?.(request);
        await (await server()).handle(reply);
      },
    });
  };
  on('GET', '/.well-known/oauth-authorization-server');
  on('GET', OAUTH_PATHS.authorization, async ({ ip, raw }) => {
    await throttle.spend(`authorizations from ${networkOf(ip)}`, AUTHORIZATIONS);
    raw.url = withOurScope(raw.url ?? '');
  });
  on('GET', `${OAUTH_PATHS.authorization}/:id`);
  on('GET', OAUTH_PATHS.jwks);
  on('POST', OAUTH_PATHS.token);
  on('POST', OAUTH_PATHS.revocation);
  on('POST', OAUTH_PATHS.registration, ({ ip }) =>
    throttle.spend(`registrations from ${networkOf(ip)}`, REGISTRATIONS),
  );
}

/** Clients ask for no scope, for ours, or for what other servers have. RFC 6749 lets us grant ours to all. */
function withOurScope(path: string): string {
  if (path.length > MAX_QUERY_LENGTH)
    throw Object.assign(new Error('The query is too long'), { statusCode: 414 });
  const { searchParams } = new URL(path, 'http://gateway');
  for (const name of IGNORED_PARAMETERS) searchParams.delete(name);
  searchParams.set('scope', MCP_SCOPE);
  return `${OAUTH_PATHS.authorization}?${searchParams.toString()}`;
}
