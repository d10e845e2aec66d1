import type pg from 'pg';
import { NotFoundError } from '../../core/model/errors.js';
import type { CallReader } from '../audit/reading/call-reader.js';
import { countCalls } from '../audit/reading/counts.js';
import {
  callQuerySchema,
  changesQuerySchema,
  countsQuerySchema,
  ownCallsQuerySchema,
  summaryQuerySchema,
} from '../audit/reading/queries.js';
import { summarizeCalls } from '../audit/reading/summary.js';
import type { Sealer } from '../audit/sealing/sealer.js';
import { type ApiRoute, apiRoute, byId, READERS } from './route.js';

export function callRoutes(reader: CallReader, pool: pg.Pool, sealer: Sealer): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/calls',
      summary: 'Search recorded calls, newest first',
      access: READERS,
      query: callQuerySchema,
      handle: ({ query, principal }) => reader.page(query, principal().user),
    }),
    apiRoute({
      method: 'GET',
      path: '/calls/changes',
      summary: 'Follow calls as they are made and as they end, from a position in the log',
      access: READERS,
      query: changesQuerySchema,
      handle: ({ query, principal }) => reader.changes(query, principal().user),
    }),
    apiRoute({
      method: 'GET',
      path: '/calls/counts',
      summary: 'Count calls by decision for each minute, hour or day',
      access: READERS,
      query: countsQuerySchema,
      async handle({ query }) {
        await sealer.freshen();
        return countCalls(pool, query);
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/calls/summary',
      summary: 'Sum up calls, refusals, errors and latency over time, with the busiest tools and users',
      access: READERS,
      query: summaryQuerySchema,
      async handle({ query }) {
        await sealer.freshen();
        return summarizeCalls(pool, query);
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/me/calls',
      summary: 'List your own calls, newest first, without their arguments and results',
      access: 'signed-in',
      query: ownCallsQuerySchema,
      handle: ({ query, principal }) => reader.own(query, principal().user),
    }),
    apiRoute({
      method: 'GET',
      path: '/calls/:id',
      summary: 'Read one recorded call, with its result',
      access: READERS,
      params: byId,
      async handle({ params, principal }) {
        const call = await reader.byId(params.id, principal().user);
        if (!call) throw new NotFoundError(`There is no call with the id ${params.id}.`);
        return call;
      },
    }),
  ];
}
