import { z } from 'zod';
import type { TargetKind, TargetStatus } from '../../core/model/targets.js';
import { KINDS } from '../targets/kinds.js';
import type { TargetStore } from '../targets/target-store.js';
import type { Targets } from '../targets/targets.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const revision = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1)
  .optional();

export function targetRoutes(targets: Targets): ApiRoute[] {
  return [
    ...routesOf(targets.notifications, () => targets.notificationStatus()),
    ...routesOf(targets.exports, () => targets.exportStatus()),
    apiRoute({
      method: 'POST',
      path: '/notification-targets/:name/test',
      summary: 'Send a test message now',
      access: ADMINS,
      params: byName,
      handle: ({ params }) => targets.sendTest(params.name),
    }),
  ];
}

function routesOf<Kind extends TargetKind>(
  store: TargetStore<Kind>,
  status: () => Promise<TargetStatus<Kind>[]>,
): ApiRoute[] {
  const { kind } = store;
  const { nameSchema, schema } = KINDS[kind];
  return [
    apiRoute({
      method: 'GET',
      path: `/${kind}-targets`,
      summary: `List the ${kind} targets without their credentials, and what waits for each`,
      access: READERS,
      handle: status,
    }),
    apiRoute({
      method: 'PUT',
      path: `/${kind}-targets/:name`,
      summary: `Add one ${kind} target or, given its revision, change it`,
      access: ADMINS,
      params: z.object({ name: nameSchema }),
      body: z.strictObject({ settings: schema, revision }),
      async handle({ params, body, principal }) {
        await store.save(params.name, body.settings, body.revision, principal().user);
        return store.find(params.name);
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: `/${kind}-targets/:name`,
      summary: `Remove one ${kind} target, and drop what waits for it`,
      access: ADMINS,
      params: byName,
      query: z.strictObject({ revision }),
      handle: ({ params, query, principal }) => store.remove(params.name, query.revision, principal().user),
    }),
  ];
}
