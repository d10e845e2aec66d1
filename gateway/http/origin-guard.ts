import { isIP } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Config } from '../../core/config/schema.js';
import { isLoopbackHost } from '../../core/model/urls.js';
import type { ApiError } from '../../core/model/api.js';

const CORS_HEADERS = { 'access-control-expose-headers': 'mcp-session-id, www-authenticate', vary: 'origin' };

/**
 * Keeps web pages out. The Host check defeats DNS rebinding, where a page's own name is pointed at this
 * machine; the Origin check defeats a page that simply sends a request here.
 */
export function guardOrigins(app: FastifyInstance, config: Config): void {
  const names = [config.listen.host.toLowerCase(), config.publicUrl && new URL(config.publicUrl).hostname];
  const scheme = config.tls ? 'https' : 'http';
  const isExposed = !isLoopbackHost(config.listen.host);

  const isOurHost = (host: string): boolean => {
    const name = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?$/.exec(host)?.[1] ?? '';
    // Rebinding needs a name, so an address is harmless where other machines are meant to connect.
    return (
      isLoopbackHost(name) || names.includes(name) || (isExposed && isIP(name.replaceAll(/[[\]]/g, '')) !== 0)
    );
  };

  app.addHook('onRequest', (request, reply, next) => {
    const { origin } = request.headers;
    const host = request.headers.host?.toLowerCase() ?? '';
    const refuse = (code: string, message: string): void =>
      void reply.code(403).send({ error: { code, message } } satisfies ApiError);

    // Prometheus asks each replica by its own name. A rebound page has no token or cookie to ask with.
    if (!isOurHost(host) && request.routeOptions.url !== '/metrics')
      return refuse('host-not-allowed', 'This Host is not allowed. Set "publicUrl" to serve under it.');
    if (origin === undefined || origin === `${scheme}://${host}` || origin === config.publicUrl)
      return next();
    if (!config.allowedOrigins.includes(origin)) {
      return refuse('origin-not-allowed', 'This Origin is not allowed. Add it to "allowedOrigins".');
    }
    // Credentials are never allowed across origins, so such a page cannot borrow the console's cookie.
    reply.headers({ ...CORS_HEADERS, 'access-control-allow-origin': origin });
    if (request.method !== 'OPTIONS') return next();
    const requested = request.headers['access-control-request-headers'] ?? '';
    void reply
      .code(204)
      .headers({
        'access-control-allow-methods': 'GET, POST, DELETE',
        'access-control-allow-headers': requested,
      })
      .send();
  });
}
