import { z } from 'zod';
import { ROLES, TOKEN_KINDS } from '../../core/model/api.js';
import type { Directory } from '../identity/directory.js';
import { ADMINS, type ApiRoute, apiRoute, byId, READERS } from './route.js';

const nameSchema = z
  .string()
  .normalize('NFC')
  .regex(
    /^[^\p{C}\p{Z}*](?:[^\p{C}*]{0,198}[^\p{C}\p{Z}*])?$/u,
    'expected 1 to 200 visible characters, without "*"',
  );

const newTokenSchema = z.strictObject({
  user: nameSchema,
  kind: z.enum(TOKEN_KINDS).default('mcp'),
  groups: z.array(nameSchema).max(1000).default([]),
  roles: z.array(z.enum(ROLES)).default([]),
});

export function tokenRoutes(directory: Directory): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/tokens',
      summary: 'List the tokens in force',
      access: READERS,
      handle: () => directory.listTokens(),
    }),
    apiRoute({
      method: 'POST',
      path: '/tokens',
      summary: 'Create a token, and its user if new',
      access: ADMINS,
      body: newTokenSchema,
      handle: async ({ body }) =>
        directory.issue(await directory.ensureUser(body.user, body.groups, body.roles), body.kind),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/tokens/:id',
      summary: 'Revoke a token',
      access: ADMINS,
      params: byId,
      async handle({ params }) {
        await directory.revoke(params.id.toLowerCase());
      },
    }),
  ];
}
