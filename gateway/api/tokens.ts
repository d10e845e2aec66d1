import { z } from 'zod';
import { ROLES, TOKEN_KINDS } from '../../core/model/api.js';
import type { Audit } from '../audit/audit.js';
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

export function tokenRoutes(directory: Directory, audit: Audit): ApiRoute[] {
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
      handle({ body, principal }) {
        const known = directory.findUser(body.user);
        const before = known && { user: known.name, groups: known.groups, roles: known.roles };
        return audit.change(
          { action: 'token.create', actor: principal().user, before, after: body },
          async () =>
            directory.issue(await directory.ensureUser(body.user, body.groups, body.roles), body.kind),
        );
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: '/tokens/:id',
      summary: 'Revoke a token',
      access: ADMINS,
      params: byId,
      async handle({ params: { id }, principal }) {
        const change = {
          actor: principal().user,
          before: { id, revoked: false },
          after: { id, revoked: true },
        };
        await audit.change({ action: 'token.revoke', ...change }, () => directory.revoke(id));
      },
    }),
  ];
}
