import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { parseInput } from '../../core/config/validate.js';
import type { Role } from '../../core/model/api.js';
import type { Principal } from '../identity/principal.js';

/** Who may use a route: holders of one of these roles, any signed-in person (the role `user`), or anybody at all. */
export type Access = readonly Role[] | 'signed-in' | 'public';

export const ADMINS: Access = ['admin'];
export const READERS: Access = ['admin', 'auditor'];

export function declaresAccess(access: Access | undefined): access is Access {
  return access === 'public' || access === 'signed-in' || (Array.isArray(access) && access.length > 0);
}

interface ApiRequest<Params = unknown, Query = unknown, Body = unknown> {
  readonly params: Params;
  readonly query: Query;
  readonly body: Body;
  /** Throws on a public route that was called with no credential. */
  readonly principal: () => Principal;
  readonly reply: FastifyReply;
}

interface RouteSpec<Params, Query, Body> {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below `/api/v1`. */
  readonly path: string;
  readonly summary: string;
  readonly access: Access;
  readonly params?: z.ZodType<Params>;
  readonly query?: z.ZodType<Query>;
  readonly body?: z.ZodType<Body>;
  /** Returning nothing answers 204. */
  handle(request: ApiRequest<Params, Query, Body>): unknown;
}

export type ApiRoute = RouteSpec<unknown, unknown, unknown>;

/** A route cannot be written without saying who may use it, and its handler sees only checked input. */
export function apiRoute<Params = undefined, Query = undefined, Body = undefined>(
  spec: RouteSpec<Params, Query, Body>,
): ApiRoute {
  const checked = <T>(schema: z.ZodType<T> | undefined, input: unknown): T =>
    (schema ? parseInput(schema, input ?? {}) : undefined) as T;
  return {
    ...spec,
    handle: (request) =>
      spec.handle({
        ...request,
        params: checked(spec.params, request.params),
        query: checked(spec.query, request.query),
        body: checked(spec.body, request.body),
      }),
  };
}

export const byId = z.object({
  id: z.guid('expected an id such as 3f2b8c1e-0000-4000-8000-000000000000').toLowerCase(),
});
export const byName = z.object({ name: z.string() });
