import fastifyCookie from '@fastify/cookie';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { ApiError } from '../../core/model/api.js';
import {
  BusyError,
  ConflictError,
  ForbiddenError,
  InputError,
  NotFoundError,
  OperatorError,
} from '../../core/model/errors.js';
import { FieldError } from '../../core/model/field-error.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import type { OpenResponses } from '../identity/open-responses.js';
import { bearerOf, type Principal } from '../identity/principal.js';
import { ThrottledError } from '../identity/throttle.js';
import { consoleCookie } from './console-cookie.js';
import { type Access, type ApiRoute, declaresAccess } from './route.js';
import { Workload } from './workload.js';

class UnauthorizedError extends Error {}

/** Somebody tried to sign in, and failed. */
export class SignInError extends UnauthorizedError {}

export interface ApiOptions {
  readonly directory: Directory;
  readonly audit: Audit;
  readonly routes: readonly ApiRoute[];
  readonly publicUrl: () => string;
  /** Cuts a download short when its reader's credential ends. */
  readonly responses: OpenResponses;
}

/** Serves the routes below `/api/v1`. Access is checked before a body is read, and again after. */
export async function apiPlugin(
  app: FastifyInstance,
  { directory, audit, routes, publicUrl, responses }: ApiOptions,
): Promise<void> {
  const principalOf = (request: FastifyRequest): Principal => identify(request, directory, publicUrl);
  const workload = new Workload();
  await app.register(fastifyCookie);
  // Guards the whole scope, so that a route which got here by some other way is refused too.
  app.addHook('onRequest', async (request, reply) => {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    checkAccess((request.routeOptions.config as { access?: Access }).access, () => principalOf(request));
  });
  app.setErrorHandler((error, request, reply) => {
    const [status, body] = describe(error);
    if (status === 500) app.log.error({ err: error }, 'An API request failed');
    // A console that merely asks whether it is signed in has tried no credential.
    const isSignIn = error instanceof SignInError || error instanceof ThrottledError;
    if (isSignIn || (status === 401 && request.headers.authorization))
      audit.loginFailed({ address: request.ip, route: isSignIn ? 'sign-in' : 'api' });
    if (status === 401) reply.header('www-authenticate', 'Bearer realm="gatehouse"');
    if (error instanceof ThrottledError) reply.header('retry-after', error.seconds);
    if (error instanceof BusyError) reply.header('retry-after', 1);
    return reply.code(status).send({ error: body } satisfies ApiError);
  });

  for (const route of routes) {
    app.route({
      method: route.method,
      url: route.path,
      config: { access: route.access },
      handler: async (request, reply) => {
        const { params, query, body } = request;
        // A body can take minutes to arrive, and a role can be taken away meanwhile.
        checkAccess(route.access, () => principalOf(request));
        if (route.method === 'GET' && route.access !== 'public')
          responses.add(principalOf(request).tokenId, reply.raw);
        const handle = (): unknown =>
          route.handle({ params, query, body, reply, principal: () => principalOf(request) });
        const result = await (route.access === 'public'
          ? handle()
          : workload.run(principalOf(request).user.id, handle));
        // Fastify would log a second answer with the whole URL, which can hold a sign-on code.
        if (reply.sent) return reply;
        return result === undefined ? reply.code(204).send() : result;
      },
    });
  }
}

function identify(
  { headers, cookies, method }: FastifyRequest,
  directory: Directory,
  publicUrl: () => string,
): Principal {
  const usesToken = headers.authorization !== undefined;
  const token = bearerOf(headers.authorization);
  const principal = usesToken
    ? directory.authenticate(token, 'api')
    : directory.authenticate(cookies[consoleCookie(publicUrl()).name], 'console');
  if (!principal) {
    throw new UnauthorizedError(
      directory.whyRefused(token, 'api') ??
        'Sign in, or send "Authorization: Bearer TOKEN" with an api token.',
    );
  }
  // Another site can make a browser send the cookie, but not this header.
  if (!usesToken && method !== 'GET' && headers['x-gatehouse-console'] === undefined) {
    throw new ForbiddenError('A change made with a cookie needs the X-Gatehouse-Console header.');
  }
  return principal;
}

function checkAccess(access: Access | undefined, principal: () => Principal): void {
  if (!declaresAccess(access)) throw new ForbiddenError('This route declares no role, so nobody may use it.');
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
  if (error instanceof FieldError) return [400, { code: 'invalid-input', message, fields: error.fields }];
  if (error instanceof InputError) return [400, { code: 'invalid-input', message }];
  if (error instanceof NotFoundError) return [404, { code: 'not-found', message }];
  if (error instanceof ConflictError) return [409, { code: 'conflict', message }];
  if (error instanceof ThrottledError) return [429, { code: 'throttled', message }];
  if (error instanceof BusyError) return [429, { code: 'busy', message }];
  if (error instanceof OperatorError) return [422, { code: 'failed', message }];
  if (statusCode >= 400 && statusCode < 500) return [statusCode, { code: 'invalid-input', message }];
  return [500, { code: 'internal', message: 'The gateway met an internal fault; its log has the details.' }];
}
