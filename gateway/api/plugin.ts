import fastifyCookie from '@fastify/cookie';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { ApiError } from '../../core/model/api.js';
import {
  ConflictError,
  ForbiddenError,
  InputError,
  NotFoundError,
  OperatorError,
} from '../../core/model/errors.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import { bearerOf, type Principal } from '../identity/principal.js';
import type { Access, ApiRoute } from './route.js';

export const SESSION_COOKIE = 'gatehouse_session';

export class UnauthorizedError extends Error {}

export interface ApiOptions {
  readonly directory: Directory;
  readonly audit: Audit;
  readonly routes: readonly ApiRoute[];
}

/** Serves the routes below `/api/v1`. Access is checked before a body is read. */
export async function apiPlugin(
  app: FastifyInstance,
  { directory, audit, routes }: ApiOptions,
): Promise<void> {
  await app.register(fastifyCookie);
  app.addHook('onRequest', async (_request, reply) => {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
  });
  app.setErrorHandler((error, request, reply) => {
    const [status, body] = describe(error);
    if (status === 500) app.log.error({ err: error }, 'An API request failed');
    // A console that merely asks whether it is signed in has tried no credential.
    const isSignIn = request.method === 'POST' && request.routeOptions.url?.endsWith('/session') === true;
    if (status === 401 && (isSignIn || request.headers.authorization))
      audit.loginFailed({ address: request.ip, route: isSignIn ? 'sign-in' : 'api' });
    if (status === 401) reply.header('www-authenticate', 'Bearer realm="gatehouse"');
    return reply.code(status).send({ error: body } satisfies ApiError);
  });

  for (const route of routes) {
    app.route({
      method: route.method,
      url: route.path,
      onRequest: async (request) => checkAccess(route.access, () => identify(request, directory)),
      handler: async (request, reply) => {
        const { params, query, body } = request;
        const result = await route.handle({
          params,
          query,
          body,
          reply,
          principal: () => identify(request, directory),
        });
        return result === undefined ? reply.code(204).send() : result;
      },
    });
  }
}

function identify({ headers, cookies, method }: FastifyRequest, directory: Directory): Principal {
  const usesToken = headers.authorization !== undefined;
  const principal = usesToken
    ? directory.authenticate(bearerOf(headers.authorization), 'api')
    : directory.authenticate(cookies[SESSION_COOKIE], 'console');
  if (!principal)
    throw new UnauthorizedError('Sign in, or send "Authorization: Bearer TOKEN" with an api token.');
  // Another site can make a browser send the cookie, but not this header.
  if (!usesToken && method !== 'GET' && headers['x-gatehouse-console'] === undefined) {
    throw new ForbiddenError('A change made with a cookie needs the X-Gatehouse-Console header.');
  }
  return principal;
}

function checkAccess(access: Access, principal: () => Principal): void {
  if (access === 'public') return;
  const { roles } = principal().user;
  if (access !== 'signed-in' && !access.some((role) => roles.includes(role))) {
    throw new ForbiddenError(`This needs the ${access.join(' or ')} role.`);
  }
}

function describe(error: unknown): [status: number, body: ApiError['error']] {
  const { message, statusCode = 500 } = error as Error & { statusCode?: number };
  if (error instanceof UnauthorizedError) return [401, { code: 'unauthorized', message }];
  if (error instanceof ForbiddenError) return [403, { code: 'forbidden', message }];
  if (error instanceof InputError) return [400, { code: 'invalid-input', message }];
  if (error instanceof NotFoundError) return [404, { code: 'not-found', message }];
  if (error instanceof ConflictError) return [409, { code: 'conflict', message }];
  if (error instanceof OperatorError) return [422, { code: 'failed', message }];
  if (statusCode >= 400 && statusCode < 500) return [statusCode, { code: 'invalid-input', message }];
  return [500, { code: 'internal', message: 'The gateway met an internal fault; its log has the details.' }];
}
