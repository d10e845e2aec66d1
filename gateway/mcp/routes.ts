import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { JsonError } from '../../core/json/parse.js';
import { isArray, type Json } from '../../core/json/value.js';
import { ErrorCode, parseMessageText } from '../../core/protocol/jsonrpc.js';
import { MODERN_REVISION } from '../../core/protocol/revisions.js';
import type { Installed } from '../calls/scope.js';
import { BASES, scopeOf } from './admission.js';
import type { UserRouter } from '../replicas/user-router.js';
import { authenticate, type AuthenticationOptions } from './authenticate.js';
import { Channel } from './channel.js';
import { type Intake, IntakeError, Share } from './intake.js';
import { type LegacyEndpoint, MAX_BATCH } from './legacy/endpoint.js';
import type { ModernEndpoint } from './modern/endpoint.js';
import { isModern } from './modern/envelope.js';
import { fail, reject } from './reject.js';
import { headerOf, type Visit } from './visit.js';

export interface McpRouteOptions extends AuthenticationOptions, Installed {
  readonly legacy: LegacyEndpoint;
  readonly modern: ModernEndpoint;
  readonly intake: Intake;
  readonly router: UserRouter;
  readonly keepAliveMs: number;
}

type Request = FastifyRequest<{
  Querystring: { sessionId?: unknown };
  Body?: Buffer;
}>;
type Admission = Pick<Visit, 'principal' | 'scope'> & { readonly share: Share };

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** The MCP endpoints. The token is checked before a byte of the body is read. */
export async function mcpRoutes(app: FastifyInstance, options: McpRouteOptions): Promise<void> {
  const { legacy, modern, intake, router, keepAliveMs } = options;
  const admissionOf = (request: FastifyRequest): Admission => request.getDecorator<Admission>('admission');

  app.decorateRequest('admission', null);
  app.addHook('onRequest', async (request, reply) => {
    const principal = await authenticate(options, request, reply);
    const scope = principal && scopeOf(options, principal, request, reply);
    if (!principal || !scope) return reply;
    request.setDecorator<Admission>('admission', {
      principal,
      scope,
      share: new Share(intake, principal.user.id),
    });
  });

  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', (request, body, done) =>
    admissionOf(request).share.read(body, Number(request.headers['content-length'] ?? 0), done),
  );
  app.setErrorHandler<FastifyError>((error, request, reply) => {
    request.getDecorator<Admission | null>('admission')?.share.release();
    const { statusCode = 500 } = error;
    // Closing at once would reset a client that is still sending, before it has read why.
    if (error instanceof IntakeError) {
      if (statusCode !== 413) reply.header('retry-after', 1);
      return fail(reply.removeHeader('connection'), statusCode, error.message);
    }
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
      const { principal, scope, share } = admissionOf(request);
      const { id } = principal.user;
      const { raw } = reply.hijack();
      let channel: Channel | undefined;
      try {
        if (!router.isSurelyHere(id, request) && !(await router.bringHome(id, request, reply))) return;
        channel = new Channel(
          raw,
          headers.accept ?? '*/*',
          keepAliveMs,
          reply.getHeaders() as OutgoingHttpHeaders,
        );
        const visit = { principal, scope, headers, channel };
        const reviving = legacy.revive(visit);
        if (reviving) await reviving;
        await serve(visit, request as Request);
      } catch (error) {
        const isCrowded = error instanceof IntakeError;
        if (!isCrowded) app.log.error({ err: error }, 'An MCP request failed inside the gateway');
        if (!channel) raw.destroy();
        else if (isCrowded) reject(channel, error.statusCode, ErrorCode.invalidRequest, error.message);
        else reject(channel, 500, ErrorCode.internal, 'Gatehouse met an internal fault.');
      } finally {
        share.release();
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
  if (isArray(body)) request.getDecorator<Admission>('admission').share.add(Math.min(body.length, MAX_BATCH));
  return serve(body);
}
