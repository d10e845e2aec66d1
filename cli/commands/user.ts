import type { Command } from 'commander';
import { ROLES } from '../../core/model/api.js';
import { InputError, NotFoundError } from '../../core/model/errors.js';
import type { UserRecord, UserSettings } from '../../core/model/identity.js';
import { quoted } from '../../core/text/printable.js';
import { type AdminApi, adminCommand, type AdminOptions, collect, path, withApi } from '../admin-api.js';
import { readHidden } from '../hidden-input.js';
import { note, printJson, printList, shortTime } from '../output.js';

type Lists = Partial<Record<'group' | 'role' | 'removeGroup' | 'removeRole', string[]>>;

export function addUserCommands(program: Command): void {
  const user = program.command('user').description('list, add, change and disable users');

  withApi(
    adminCommand(user, 'list', 'list local users and outside identities'),
    async (api, _args, { json }) =>
      printList(
        await api.get<UserRecord[]>('/users'),
        json,
        {
          NAME: ({ name }) => name,
          STATE: ({ state }) => state,
          GROUPS: ({ effective }) => effective.groups.join(', '),
          ROLES: ({ effective }) => effective.roles.join(', '),
          'SIGNS IN BY': ({ outside, hasPassword }) => outside?.issuer ?? (hasPassword ? 'password' : 'link'),
          'LAST SIGN-IN': ({ lastSignInAt }) => lastSignInAt && shortTime(lastSignInAt),
        },
        'There are no users.',
      ),
  );

  withApi<Lists & { password?: boolean }>(
    withAdditions(adminCommand(user, 'add <name>', 'add a local user')).option(
      '--password',
      'also set a password, typed at a prompt or read from standard input',
    ),
    async (api, [name = ''], options) => {
      const password = options.password ? await askPassword(name) : undefined;
      const request = { name, groups: options.group, roles: options.role, password };
      await report(await api.send<UserRecord>('POST', '/users', request), options, 'Added');
    },
  );

  withApi<Lists>(
    withAdditions(adminCommand(user, 'set <name>', "change a user's groups and roles"))
      .option('--remove-group <group>', 'take the user out of a group (repeatable)', collect)
      .option('--remove-role <role>', 'take a role away (repeatable)', collect),
    async (api, [name = ''], options) => {
      const { group, role, removeGroup, removeRole } = options;
      if (!(group ?? role ?? removeGroup ?? removeRole))
        throw new InputError('Say what to change: --group, --role, --remove-group or --remove-role.');
      const found = await userNamed(api, name);
      const groups = edited(found.groups, group, removeGroup, 'group');
      const roles = edited(found.roles, role, removeRole, 'role');
      await report(await update(api, found, { groups, roles }), options, 'Changed');
    },
  );

  for (const [verb, description, disabled, done] of [
    ['disable', "end a user's sessions, and refuse their tokens", true, 'Disabled'],
    ['enable', 'let a disabled user in again', false, 'Enabled'],
  ] as const) {
    withApi(adminCommand(user, `${verb} <name>`, description), async (api, [name = ''], options) =>
      report(await update(api, await userNamed(api, name), { disabled }), options, done),
    );
  }

  withApi<{ remove?: boolean }>(
    adminCommand(
      user,
      'password <name>',
      'set a password, typed at a prompt or read from standard input, and lift a lock-out',
    ).option('--remove', 'remove the password instead'),
    async (api, [name = ''], options) => {
      const { id } = await userNamed(api, name);
      const password = options.remove ? null : await askPassword(name);
      const changed = await api.send<UserRecord>('PUT', path`/users/${id}/password`, { password });
      await report(changed, options, `${options.remove ? 'Removed' : 'Set'} the password of`);
    },
  );
}

function withAdditions(command: Command): Command {
  return command
    .option('--group <group>', 'add the user to a group (repeatable)', collect)
    .option('--role <role>', `give the user a role: ${ROLES.join(', ')} (repeatable)`, collect);
}

async function userNamed(api: AdminApi, name: string): Promise<UserRecord> {
  const found = (await api.get<UserRecord[]>('/users')).find((user) => user.name === name.normalize('NFC'));
  if (!found) throw new NotFoundError(`There is no user named ${quoted(name)}. See: gatehouse user list`);
  return found;
}

function update(
  api: AdminApi,
  { id, revision }: UserRecord,
  change: Partial<Record<keyof UserSettings, unknown>>,
): Promise<UserRecord> {
  return api.send('PUT', path`/users/${id}`, { revision, ...change });
}

/** Taking away what was never given is refused, since a typing error would leave the real one in place. */
function edited(
  held: readonly string[],
  added: string[] = [],
  removed: string[] = [],
  noun: string,
): string[] {
  const stray = removed.find((item) => !held.includes(item));
  if (stray !== undefined)
    throw new InputError(
      `This user was not given the ${noun} ${quoted(stray)}, unless by a provider's mapping.`,
    );
  return [...held, ...added].filter((item) => !removed.includes(item));
}

async function askPassword(name: string): Promise<string> {
  const password = await readHidden(`New password of ${name}: `);
  if (process.stdin.isTTY && (await readHidden('Once more: ')) !== password)
    throw new InputError('The two passwords differ. Nothing was changed.');
  return password;
}

async function report(user: UserRecord, { json }: AdminOptions, done: string): Promise<void> {
  const { groups, roles } = user.effective;
  const standing =
    user.state === 'active'
      ? `groups: ${groups.join(', ') || 'none'}; roles: ${[...roles, 'user'].join(', ')}`
      : user.state;
  return json ? printJson(user) : note(`${done} ${user.name} (${standing}).`);
}
