import { z } from 'zod';
import type { Approvals } from '../approvals/approvals.js';
import { type ApiRoute, apiRoute, byId } from './route.js';

/** Who may see or settle an approval depends on the approval, so these routes ask for no role. */
export function approvalRoutes(approvals: Approvals): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/approvals',
      summary: 'List the pending approvals that you may see',
      access: 'signed-in',
      handle: ({ principal }) => approvals.list(principal().user),
    }),
    apiRoute({
      method: 'GET',
      path: '/approvals/:id',
      summary: 'Read one approval. Reading grants nothing',
      access: 'signed-in',
      params: byId,
      handle: ({ params, principal }) => approvals.find(params.id, principal().user),
    }),
    apiRoute({
      method: 'POST',
      path: '/approvals/:id/grant',
      summary: 'Let the call run once, or its tool for some minutes where the rules permit',
      access: 'signed-in',
      params: byId,
      body: z.strictObject({ minutes: z.int().min(1).optional() }),
      handle: ({ params, body, principal }) => approvals.grant(params.id, principal().user, body.minutes),
    }),
    apiRoute({
      method: 'POST',
      path: '/approvals/:id/refuse',
      summary: 'Refuse the call, or take back a grant that is not yet used',
      access: 'signed-in',
      params: byId,
      handle: ({ params, principal }) => approvals.refuse(params.id, principal().user),
    }),
  ];
}
