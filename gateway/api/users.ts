import { z } from 'zod';
import { ConflictError } from '../../core/model/errors.js';
import { FieldError } from '../../core/model/field-error.js';
import type { GroupSummary, UserRecord, UserSettings } from '../../core/model/identity.js';
import { groupsSchema, nameSchema, rolesSchema } from '../../core/model/sign-in.js';
import { quoted } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import { givenPasswordSchema, newPasswordSchema, type Passwords } from '../identity/passwords.js';
import type { Principal, User } from '../identity/principal.js';
import { staleRevision, type Users } from '../identity/users.js';
import { ADMINS, type ApiRoute, apiRoute, byId, READERS } from './route.js';
import { atConsole } from './session.js';

const newUserSchema = z.strictObject({
  name: nameSchema,
  groups: groupsSchema.default([]),
  roles: rolesSchema.default([]),
  password: newPasswordSchema.optional(),
});

const changeSchema = z.strictObject({
  revision: z.int32(),
  groups: groupsSchema.optional(),
  roles: rolesSchema.optional(),
  disabled: z.boolean().optional(),
});

export function userRoutes(directory: Directory, passwords: Passwords, audit: Audit): ApiRoute[] {
  const { users } = directory;

  function setPassword(user: UserRecord, password: string | null, by: Principal): Promise<void> {
    const before = { user: user.name, isSet: user.hasPassword };
    const change = { actor: by.user, before, after: { user: user.name, isSet: password !== null } };
    return audit.change({ action: 'user.password', ...change }, () =>
      passwords.set(user, password, by.tokenId),
    );
  }

  return [
    apiRoute({
      method: 'GET',
      path: '/users',
      summary: 'List local users and outside identities',
      access: READERS,
      handle: () =>
        users
          .all()
          .sort(inNameOrder)
          .map(({ id }) => users.record(id)),
    }),
    apiRoute({
      method: 'GET',
      path: '/users/:id',
      summary: 'Describe a user',
      access: READERS,
      params: byId,
      handle: ({ params }) => users.record(params.id),
    }),
    apiRoute({
      method: 'POST',
      path: '/users',
      summary: 'Add a local user',
      access: ADMINS,
      body: newUserSchema,
      async handle({ body: { name, groups, roles, password }, principal }) {
        const passwordHash = password === undefined ? null : await passwords.hash(password);
        const after = { user: name, groups, roles };
        return audit.change(
          { action: 'user.create', actor: principal().user, before: undefined, after },
          async () => {
            const user = await users.create({ name, groups, roles, passwordHash });
            if (!user) throw new ConflictError(`There is a user named ${quoted(name)} already.`);
            return users.record(user.id);
          },
        );
      },
    }),
    apiRoute({
      method: 'PUT',
      path: '/users/:id',
      summary: "Set a user's groups and roles, or disable them",
      access: ADMINS,
      params: byId,
      body: changeSchema,
      async handle({ params: { id }, body: { revision, ...given }, principal }) {
        const { user: actor } = principal();
        const user = users.record(id);
        if (revision !== user.revision) throw staleRevision();
        const before = { user: user.name, groups: user.groups, roles: user.roles, disabled: user.disabled };
        const after = { ...before, ...given };
        checkNoLockOut(user, after, actor);
        await audit.change({ action: 'user.update', actor, before, after }, async () => {
          await users.update(id, revision, after);
          if (after.disabled) await directory.signOut(id);
        });
        return users.record(id);
      },
    }),
    apiRoute({
      method: 'PUT',
      path: '/users/:id/password',
      summary: "Set or remove a user's password, which lifts a lock-out",
      access: ADMINS,
      params: byId,
      body: z.strictObject({ password: newPasswordSchema.nullable() }),
      async handle({ params: { id }, body, principal }) {
        await setPassword(users.record(id), body.password, principal());
        return users.record(id);
      },
    }),
    apiRoute({
      method: 'PUT',
      path: '/account/password',
      summary: 'Change your own password, from the console',
      access: 'signed-in',
      body: z.strictObject({ current: givenPasswordSchema.default(''), password: newPasswordSchema }),
      async handle({ body, principal, reply }) {
        const user = users.record(atConsole(directory, principal()).id);
        if (user.hasPassword && !(await passwords.check(user.name, body.current, reply.request.ip)))
          throw new FieldError({ path: 'current', message: 'that is not your current password' });
        await setPassword(user, body.password, principal());
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/groups',
      summary: 'List the groups and their members',
      access: READERS,
      handle: () => groupsOf(users),
    }),
  ];
}

function inNameOrder(a: { name: string }, b: { name: string }): number {
  return a.name.localeCompare(b.name);
}

function checkNoLockOut(user: UserRecord, after: UserSettings, actor: User): void {
  if (!after.disabled && (after.roles.includes('admin') || !user.roles.includes('admin'))) return;
  if (user.builtIn)
    throw new ConflictError(`Local commands act as ${user.name}, so that user stays an enabled admin.`);
  if (user.id === actor.id)
    throw new ConflictError('You cannot disable yourself or give up your own admin role. Ask another admin.');
}

function groupsOf(users: Users): GroupSummary[] {
  const members = new Map(
    users.mappings.list().flatMap(({ groups }) => groups.map((name): [string, string[]] => [name, []])),
  );
  for (const { name, groups } of users.all().sort(inNameOrder))
    for (const group of groups) (members.get(group) ?? members.set(group, []).get(group))?.push(name);
  return [...members].map(([name, names]) => ({ name, members: names })).sort(inNameOrder);
}
