import { z } from 'zod';
import type { Token as Row } from '../../core/db/generated/client.js';
import type { Json } from '../../core/json/value.js';
import { type IssuedToken, TOKEN_KINDS, type TokenKind } from '../../core/model/api.js';
import { InputError, NotFoundError } from '../../core/model/errors.js';
import { FieldError } from '../../core/model/field-error.js';
import type { GrantRecord, TokenRecord } from '../../core/model/identity.js';
import { serverNameSchema } from '../../core/model/server.js';
import { groupsSchema, nameSchema, rolesSchema } from '../../core/model/sign-in.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import type { User } from '../identity/principal.js';
import { ADMINS, type ApiRoute, apiRoute, byId, READERS } from './route.js';
import { atConsole } from './session.js';

const MAX_OWN_TOKENS = 100;

const termsSchema = z.strictObject({
  kind: z.enum(TOKEN_KINDS).default('mcp'),
  name: nameSchema.optional(),
  servers: z
    .array(serverNameSchema)
    .min(1, 'name at least one server, or leave this out')
    .max(1000)
    .optional(),
  expiresAt: z.iso
    .datetime({ offset: true, error: 'expected a time such as 2027-06-30T00:00:00Z, or null for never' })
    .refine((time) => Date.parse(time) > Date.now(), 'that time has passed')
    .nullish(),
});

const newTokenSchema = termsSchema.extend({
  user: nameSchema,
  groups: groupsSchema.default([]),
  roles: rolesSchema.default([]),
});

type Terms = z.output<typeof termsSchema>;
type Issued = IssuedToken & Pick<TokenRecord, 'expiresAt'>;

/** Tokens and OAuth grants are listed and revoked alike. */
const SORTS = [
  { noun: 'token', plural: 'tokens', kinds: [...TOKEN_KINDS], show: tokenRecord },
  { noun: 'grant', plural: 'grants', kinds: ['grant'], show: grantRecord },
] as const;

export function tokenRoutes(directory: Directory, audit: Audit): ApiRoute[] {
  async function create(
    actor: User,
    terms: Terms,
    before: Json | undefined,
    holder: () => Promise<User>,
  ): Promise<Issued> {
    const { kind, name, servers, expiresAt = directory.defaultExpiry(kind).toISOString() } = terms;
    if (servers && kind !== 'mcp')
      throw new FieldError({ path: 'servers', message: 'only an mcp token can be limited to servers' });
    const after = { user: actor.name, ...terms, expiresAt };
    return audit.change({ action: 'token.create', actor, before, after }, async () => ({
      ...(await directory.issue(await holder(), kind, { name, servers, expiresAt })),
      expiresAt,
    }));
  }

  return [
    apiRoute({
      method: 'POST',
      path: '/tokens',
      summary: 'Create a token, and its user if new',
      access: ADMINS,
      body: newTokenSchema,
      handle({ body, principal }) {
        const known = directory.findUser(body.user);
        const before = known && { user: known.name, groups: known.groups, roles: known.roles };
        return create(principal().user, body, before, () =>
          directory.ensureUser(body.user, body.groups, body.roles),
        );
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/account/tokens',
      summary: 'Create a token of your own, from the console',
      access: 'signed-in',
      body: termsSchema,
      async handle({ body, principal }) {
        const user = atConsole(directory, principal());
        const { expiresAt, kind } = body;
        if (expiresAt === null || (expiresAt && new Date(expiresAt) > directory.defaultExpiry(kind)))
          throw new FieldError({
            path: 'expiresAt',
            message: `a token of your own lasts at most ${directory.settings.tokenDays} days`,
          });
        if ((await directory.list({ userId: user.id, kind })).length >= MAX_OWN_TOKENS)
          throw new InputError(`You have ${MAX_OWN_TOKENS} tokens already. Revoke one first.`);
        return create(user, body, undefined, async () => user);
      },
    }),
    ...SORTS.flatMap((sort) => listAndRevokeRoutes(sort, directory, audit)),
  ];
}

function listAndRevokeRoutes(
  { noun, plural, kinds, show }: (typeof SORTS)[number],
  directory: Directory,
  audit: Audit,
): ApiRoute[] {
  const list = async (holder: User | undefined): Promise<object[]> =>
    (await directory.list({ userId: holder?.id, kind: { in: [...kinds] } })).map((row) =>
      show(row, directory.users.person(row.userId)),
    );
  const revoke = async (id: string, actor: User): Promise<void> => {
    const token = { id, user: directory.find(id)?.holder.name };
    const change = { actor, before: { ...token, revoked: false }, after: { ...token, revoked: true } };
    await audit.change({ action: `${noun}.revoke`, ...change }, () => directory.revoke(id));
  };
  return [
    apiRoute({
      method: 'GET',
      path: `/${plural}`,
      summary: `List the ${plural} in force`,
      access: READERS,
      query: z.strictObject({ user: z.string().optional() }),
      handle: ({ query }) => list(query.user === undefined ? undefined : directory.userNamed(query.user)),
    }),
    apiRoute({
      method: 'DELETE',
      path: `/${plural}/:id`,
      summary: `Revoke a ${noun}`,
      access: ADMINS,
      params: byId,
      handle: ({ params, principal }) => revoke(params.id, principal().user),
    }),
    apiRoute({
      method: 'GET',
      path: `/account/${plural}`,
      summary: `List your own ${plural}`,
      access: 'signed-in',
      handle: ({ principal }) => list(principal().user),
    }),
    apiRoute({
      method: 'DELETE',
      path: `/account/${plural}/:id`,
      summary: `Revoke a ${noun} of your own`,
      access: 'signed-in',
      params: byId,
      handle({ params: { id }, principal }) {
        const { user } = principal();
        if (directory.find(id)?.holder.id !== user.id)
          throw new NotFoundError(`You have no ${noun} with the id ${id}.`);
        return revoke(id, user);
      },
    }),
  ];
}

function common(row: Row, holder: User): Pick<GrantRecord, keyof GrantRecord & keyof TokenRecord> {
  return {
    id: row.id,
    user: holder.name,
    userId: holder.id,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  };
}

function tokenRecord(row: Row, holder: User): TokenRecord {
  const { groups, roles } = holder;
  const servers = row.servers.length > 0 ? row.servers : null;
  return { ...common(row, holder), kind: row.kind as TokenKind, name: row.name, groups, roles, servers };
}

function grantRecord(row: Row, holder: User): GrantRecord {
  return {
    ...common(row, holder),
    client: row.name ?? '',
    clientId: row.clientId ?? '',
    endpoint: row.endpoint ?? '',
  };
}
