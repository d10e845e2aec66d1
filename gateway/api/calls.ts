import type { PrismaClient } from '../../core/db/generated/client.js';
import { NotFoundError } from '../../core/model/errors.js';
import { callQuerySchema, findCall, searchCalls } from '../audit/search.js';
import { type ApiRoute, apiRoute, byId, READERS } from './route.js';

export function callRoutes(prisma: PrismaClient): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/calls',
      summary: 'Search recorded calls, newest first',
      access: READERS,
      query: callQuerySchema,
      handle: ({ query }) => searchCalls(prisma, query),
    }),
    apiRoute({
      method: 'GET',
      path: '/calls/:id',
      summary: 'Read one recorded call',
      access: READERS,
      params: byId,
      async handle({ params }) {
        const call = await findCall(prisma, params.id);
        if (!call) throw new NotFoundError(`There is no call with the id ${params.id}.`);
        return call;
      },
    }),
  ];
}
