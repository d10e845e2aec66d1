import { z } from 'zod';
import { exceptionSchema } from '../../core/model/policy.js';
import type { PolicyStore } from '../policy/policy-store.js';
import { withException } from '../policy/text.js';
import { policyDraftRoutes } from './policy-drafts.js';
import { ADMINS, type ApiRoute, apiRoute, READERS } from './route.js';

const version = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);
const edit = { comment: z.string().max(1000).optional(), baseVersion: version.optional() };

/** A policy as text. `name` is what its problems are reported under. */
export const policyText = { text: z.string(), name: z.string().max(1000).default('policy') };

export function policyRoutes(policies: PolicyStore): ApiRoute[] {
  return [
    ...policyDraftRoutes(),
    apiRoute({
      method: 'GET',
      path: '/policy',
      summary: 'Read the policy in force',
      access: READERS,
      handle: async () => ({
        ...(await policies.find(policies.active.version)),
        managedBy: policies.managedBy,
      }),
    }),
    apiRoute({
      method: 'PUT',
      path: '/policy',
      summary: 'Save a new version, which applies at once',
      access: ADMINS,
      body: z.strictObject({ ...policyText, ...edit }),
      handle: ({ body, principal }) =>
        policies.save(body.name, () => body.text, { ...body, author: principal().user }),
    }),
    apiRoute({
      method: 'GET',
      path: '/policy/versions',
      summary: 'List versions, newest first, each with its author and diff',
      access: READERS,
      query: z.strictObject({ from: version.optional() }),
      handle: ({ query }) => policies.history(query.from),
    }),
    apiRoute({
      method: 'GET',
      path: '/policy/versions/:version',
      summary: 'Read one version',
      access: READERS,
      params: z.object({ version }),
      handle: ({ params }) => policies.find(params.version),
    }),
    apiRoute({
      method: 'POST',
      path: '/policy/rollback',
      summary: 'Save an earlier version as the newest',
      access: ADMINS,
      body: z.strictObject({ version, ...edit }),
      async handle({ body, principal }) {
        const { text } = await policies.find(body.version);
        return policies.save('policy', () => text, {
          comment: `Back to version ${body.version}`,
          ...body,
          author: principal().user,
        });
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/policy/rules/:rule/exceptions',
      summary: 'Exempt a server, a tool or a user from one rule',
      access: ADMINS,
      params: z.object({ rule: z.string() }),
      body: exceptionSchema,
      handle: ({ params: { rule }, body, principal }) =>
        policies.save('policy', (text) => withException(text, rule, body), {
          author: principal().user,
          comment: `Exception to ${rule}: ${body.reason}`,
        }),
    }),
  ];
}
