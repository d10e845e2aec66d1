import { type Command, Option } from 'commander';
import { type IssuedToken, ROLES, TOKEN_KINDS } from '../../core/model/api.js';
import type { GrantRecord, TokenRecord } from '../../core/model/identity.js';
import { AdminApi, adminCommand, type AdminOptions, collect, path } from '../admin-api.js';
import { parseFutureTime } from '../option-values.js';
import { note, print, printJson, printList, shortTime } from '../output.js';
import { warnOfUnknown } from '../unknown-names.js';

interface CreateOptions extends AdminOptions {
  readonly kind: string;
  readonly group?: string[];
  readonly role?: string[];
  readonly name?: string;
  readonly server?: string[];
  readonly expires?: string;
}

const timeOrNever = (time: string | null): string => (time === null ? 'never' : shortTime(time));

export function addTokenCommands(program: Command): void {
  const token = program.command('token').description('create, list and revoke tokens');

  adminCommand(token, 'create <user>', 'create a token, and its user if new')
    .addOption(
      new Option('--kind <kind>', 'mcp for a client, api for admin commands')
        .choices(TOKEN_KINDS)
        .default('mcp'),
    )
    .option('--group <group>', 'add the user to a group (repeatable)', collect)
    .option('--role <role>', `give the user a role: ${ROLES.join(', ')} (repeatable)`, collect)
    .option('--name <name>', 'what the token is for')
    .option('--server <name>', 'let it reach only this server (repeatable)', collect)
    .option(
      '--expires <when>',
      'a span such as 30d, a date, or "never" (default: signIn.tokenDays, 90d)',
      (text) => (text === 'never' ? text : parseFutureTime(text)),
    )
    .action(async (user: string, options: CreateOptions) => {
      const api = await AdminApi.connect(options);
      const { kind, name, group: groups, role: roles, server: servers, expires } = options;
      const request = {
        user,
        kind,
        name,
        groups,
        roles,
        servers,
        expiresAt: expires === 'never' ? null : expires,
      };
      const issued = await api.send<IssuedToken & Pick<TokenRecord, 'expiresAt'>>('POST', '/tokens', request);
      await warnOfUnknown(api, 'server', servers ?? []);
      if (options.json) return printJson(issued);
      note(
        `Created the ${kind} token ${issued.id} for ${user} (expires: ${timeOrNever(issued.expiresAt)}). It is shown only this once:`,
      );
      return print(issued.token);
    });

  adminCommand(token, 'list', 'list the tokens in force').action(async (options: AdminOptions) => {
    const tokens = await (await AdminApi.connect(options)).get<TokenRecord[]>('/tokens');
    await printList(
      tokens,
      options.json,
      {
        ID: ({ id }) => id,
        USER: ({ user }) => user,
        KIND: ({ kind }) => kind,
        GROUPS: ({ groups }) => groups.join(', '),
        ROLES: ({ roles }) => roles.join(', '),
        CREATED: ({ createdAt }) => shortTime(createdAt),
        EXPIRES: ({ expiresAt }) => timeOrNever(expiresAt),
        'LAST USED': ({ lastUsedAt }) => timeOrNever(lastUsedAt),
        SERVERS: ({ servers }) => servers?.join(', ') ?? 'all',
        NAME: ({ name }) => name,
      },
      'There are no tokens. Create one with: gatehouse token create USER',
    );
  });

  adminCommand(token, 'grants', 'list the OAuth clients that users have let in').action(
    async (options: AdminOptions) => {
      await printList(
        await (await AdminApi.connect(options)).get<GrantRecord[]>('/grants'),
        options.json,
        {
          ID: ({ id }) => id,
          USER: ({ user }) => user,
          CLIENT: ({ client }) => client,
          ENDPOINT: ({ endpoint }) => endpoint,
          EXPIRES: ({ expiresAt }) => timeOrNever(expiresAt),
          'LAST USED': ({ lastUsedAt }) => timeOrNever(lastUsedAt),
        },
        'No client has signed in through OAuth.',
      );
    },
  );

  adminCommand(token, 'revoke <id>', 'revoke a token or a grant, and end its sessions').action(
    async (id: string, options: AdminOptions) => {
      await (await AdminApi.connect(options)).send('DELETE', path`/tokens/${id}`);
      return options.json ? printJson({ id }) : note(`Revoked the token ${id}.`);
    },
  );
}
