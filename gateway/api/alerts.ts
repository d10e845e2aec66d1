import { z } from 'zod';
import type { Alerts } from '../alerts/alerts.js';
import type { ServerRegistry } from '../servers/registry.js';
import { ADMINS, type ApiRoute, apiRoute, byId, READERS } from './route.js';

export function alertRoutes(alerts: Alerts, registry: ServerRegistry): ApiRoute[] {
  const resolution = (verb: string, status: 'accepted' | 'dismissed', summary: string): ApiRoute =>
    apiRoute({
      method: 'POST',
      path: `/alerts/:id/${verb}`,
      summary,
      access: ADMINS,
      params: byId,
      handle: ({ params, principal }) =>
        alerts.resolve(params.id, status, principal().user, (server, held) => registry.release(server, held)),
    });
  return [
    apiRoute({
      method: 'GET',
      path: '/alerts',
      summary: 'List alerts, oldest first',
      access: READERS,
      query: z.strictObject({
        status: z.enum(['open', 'accepted', 'dismissed', 'superseded']).default('open'),
      }),
      handle: ({ query }) => alerts.list(query.status),
    }),
    apiRoute({
      method: 'GET',
      path: '/alerts/:id',
      summary: 'Read one alert, with its changed fields',
      access: READERS,
      params: byId,
      handle: ({ params }) => alerts.find(params.id),
    }),
    resolution('accept', 'accepted', 'Close an alert, and serve the definition that it shows'),
    resolution('dismiss', 'dismissed', 'Close an alert, and keep its definition held'),
  ];
}
