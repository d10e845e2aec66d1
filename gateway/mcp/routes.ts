import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { JsonError } from '../../core/json/parse.js';
import type { Json } from '../../core/json/value.js';
import {
  ErrorCode,
  MAX_MESSAGE_BYTES,
  MAX_MESSAGE_SIZE,
  parseMessageText,
} from '../../core/protocol/jsonrpc.js';
import { MODERN_REVISION } from '../../core/protocol/revisions.js';
import type { Installed } from '../calls/scope.js';
import { BASES, scopeOf } from './admission.js';
import { authenticate, type AuthenticationOptions } from './authenticate.js';
import { Channel } from './channel.js';
import type { LegacyEndpoint } from './legacy/endpoint.js';
import type { ModernEndpoint } from './modern/endpoint.js';
import { isModern } from './modern/envelope.js';
import { fail, reject } from './reject.js';
import { headerOf, type Visit } from './visit.js';

export interface McpRouteOptions extends AuthenticationOptions, Installed {
  readonly legacy: LegacyEndpoint;
  readonly modern: ModernEndpoint;
  readonly keepAliveMs: number;
}

type Request = FastifyRequest<{
  Querystring: { sessionId?: unknown };
  Body?: Buffer;
}>;
type Admission = Pick<Visit, 'principal' | 'scope'>;

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** The MCP endpoints. The token is checked before a byte of the body is read. */
export async function mcpRoutes(app: FastifyInstance, options: McpRouteOptions): Promise<void> {
  const { legacy, modern, keepAliveMs } = options;

  app.decorateRequest('admission', null);
  app.addHook('onRequest', async (request, reply) => {
    const principal = await authenticate(options, request, reply);
    const scope = principal && scopeOf(options, principal, request, reply);
    if (!principal || !scope) return reply;
    request.setDecorator<Admission>('admission', { principal, scope });
  });

  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer', bodyLimit: MAX_MESSAGE_BYTES },
    (_request, body, done) => done(null, body),
  );
  app.setErrorHandler<FastifyError>(({ statusCode = 500 }, _request, reply) => {
    // Closing at once would reset a client that is still sending, before it has read why.
    if (statusCode === 413)
      return fail(
        reply.removeHeader('connection'),
        413,
        `The request is larger than the limit of ${MAX_MESSAGE_SIZE}.`,
      );
    fail(
      reply,
      statusCode,
      statusCode === 415 ? 'The Content-Type must be application/json.' : 'The request could not be read.',
    );
  });

  const on = (
    method: 'GET' | 'POST' | 'DELETE',
    path: string,
    serve: (visit: Visit, request: Request) => unknown,
  ): void => {
    const handler = async (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
      const { headers } = request;
      const channel = new Channel(
        reply.hijack().raw,
        headers.accept ?? '*/*',
        keepAliveMs,
        reply.getHeaders() as OutgoingHttpHeaders,
      );
      try {
        await serve(
          { ...request.getDecorator<Admission>('admission'), headers, channel },
          request as Request,
        );
      } catch (error) {
        app.log.error({ err: error }, 'An MCP request failed inside the gateway');
        reject(channel, 500, ErrorCode.internal, 'Gatehouse met an internal fault.');
      }
    };
    for (const base of BASES) app.route({ method, url: base + path, exposeHeadRoute: false, handler });
  };

  on('POST', '/mcp', (visit, request) =>
    withBody(visit, request, (body) => (isModern(body, visit) ? modern : legacy).post(body, visit)),
  );
  on('GET', '/mcp', (visit) => isLegacy(visit) && legacy.get(visit));
  on('DELETE', '/mcp', (visit) => isLegacy(visit) && legacy.delete(visit));
  on('GET', '/sse', (visit) => legacy.openOldStream(visit));
  on('POST', '/messages', (visit, request) => {
    const { sessionId } = request.query;
    return withBody(visit, request, (body) =>
      legacy.postToOldStream(body, typeof sessionId === 'string' ? sessionId : undefined, visit),
    );
  });
}

/** The modern era has only POST. */
function isLegacy(visit: Visit): boolean {
  if (headerOf(visit, 'mcp-protocol-version') !== MODERN_REVISION) return true;
  visit.channel.headers.allow = 'POST';
  reject(visit.channel, 405, ErrorCode.invalidRequest, `Revision ${MODERN_REVISION} uses only POST.`);
  return false;
}

function withBody(
  visit: Visit,
  request: Request,
  serve: (body: Json) => Promise<void>,
): Promise<void> | void {
  let body: Json;
  try {
    body = parseMessageText(UTF8.decode(request.body), 'client');
  } catch (error) {
    const problem = error instanceof JsonError ? error : new JsonError('syntax', 'it is not UTF-8');
    if (problem.kind === 'syntax')
      return reject(visit.channel, 400, ErrorCode.parse, `Parse error: ${problem.message}.`);
    return reject(visit.channel, 400, ErrorCode.invalidRequest, `Invalid request: ${problem.message}.`);
  }
  return serve(body);
}
