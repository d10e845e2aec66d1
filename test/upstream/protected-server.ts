import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest, McpServer } from '@modelcontextprotocol/server';
import { createLocalJWKSet, decodeJwt, jwtVerify } from 'jose';
import { createLegacyHandler } from '../conformance/server/legacy-sessions.mjs';

const bearerIn = (header) => /^Bearer (\S+)$/.exec(header ?? '')?.[1];
const said = (words) => ({ content: [{ type: 'text' as const, text: words }] });

function serverFor(request) {
  const { sub } = decodeJwt(bearerIn(request.headers.get('authorization')));
  const server = new McpServer({ name: 'protected', version: '1.0.0' });
  server.registerTool('whoami', { annotations: { readOnlyHint: true } }, () => said(sub));
  server.registerTool('edit', {}, () => said('edited'));
  server.registerTool('leak', {}, (context) =>
    said(`Token:${context.http.req.headers.get('authorization').slice(7)}`),
  );
  server.registerResource('diary', `diary://${sub}`, {}, ({ href }) => ({
    contents: [{ uri: href, text: 'Dear diary' }],
  }));
  return server;
}

/**
 * An SDK server in both eras that takes only the provider's tokens for its own URL. `edit` needs the scope `write`.
 * `refuses` may be set to turn down valid tokens too.
 */
export async function startProtectedServer(provider, { onProvidersOrigin = false } = {}) {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const origin = onProvidersOrigin ? provider.issuer : `http://127.0.0.1:${listener.address().port}`;
  const url = `${origin}/mcp`;
  const keys = createLocalJWKSet(await (await fetch(`${provider.issuer}/jwks`)).json());
  const running = {
    url,
    requests: [],
    refuses: (_request) => false,
    calls: () => running.requests.filter(({ message }) => message?.method === 'tools/call'),
    close: () => listener.close().closeAllConnections(),
  };

  let opening;
  const legacy = createLegacyHandler(() => serverFor(opening));
  const modern = createMcpHandler(({ requestInfo }) => serverFor(requestInfo), { legacy: 'reject' });
  const serve = toNodeHandler({
    async fetch(request) {
      if (!(await isLegacyRequest(request))) return modern.fetch(request);
      opening = request;
      return legacy.fetch(request);
    },
  });

  const answer = async (request, response) => {
    if (request.url === '/about') {
      const metadata = {
        resource: url,
        authorization_servers: [provider.issuer],
        scopes_supported: ['read', 'write'],
      };
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(metadata));
    }
    const body = await text(request);
    const token = bearerIn(request.headers.authorization);
    const seen = { headers: request.headers, token, message: body ? JSON.parse(body) : undefined };
    const { payload } = await jwtVerify(token ?? '', keys, { issuer: provider.issuer, audience: url }).catch(
      () => ({}),
    );
    running.requests.push({ ...seen, isValid: payload !== undefined });
    const refuse = (status, challenge) =>
      response.writeHead(status, { 'www-authenticate': `Bearer ${challenge}` }).end();
    if (!payload || running.refuses(seen))
      return refuse(401, `resource_metadata="${origin}/about", scope="read"`);
    if (seen.message?.params?.name === 'edit' && !payload.scope.includes('write'))
      return refuse(403, 'error="insufficient_scope", scope="write"');
    // It has nothing to say unasked.
    return request.method === 'GET' ? response.writeHead(405).end() : serve(request, response, seen.message);
  };
  listener.on(
    'request',
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  if (onProvidersOrigin) {
    provider.provider.use((context, next) => {
      if (!['/mcp', '/about'].includes(context.path)) return next();
      context.respond = false;
      return void listener.emit('request', context.req, context.res);
    });
  }
  return running;
}
