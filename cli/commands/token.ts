import { type Command, Option } from 'commander';
import { type IssuedToken, ROLES, TOKEN_KINDS, type TokenSummary } from '../../core/model/api.js';
import { AdminApi, adminCommand, type AdminOptions, collect, path } from '../admin-api.js';
import { note, print, printJson, printList, shortTime } from '../output.js';

interface CreateOptions extends AdminOptions {
  readonly kind: string;
  readonly group?: string[];
  readonly role?: string[];
}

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
    .action(async (user: string, options: CreateOptions) => {
      const api = await AdminApi.connect(options);
      const request = { user, kind: options.kind, groups: options.group, roles: options.role };
      const issued = await api.send<IssuedToken>('POST', '/tokens', request);
      if (options.json) return printJson(issued);
      note(`Created the ${options.kind} token ${issued.id} for ${user}. It is shown only this once:`);
      return print(issued.token);
    });

  adminCommand(token, 'list', 'list the tokens in force').action(async (options: AdminOptions) => {
    const tokens = await (await AdminApi.connect(options)).get<TokenSummary[]>('/tokens');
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
      },
      'There are no tokens. Create one with: gatehouse token create USER',
    );
  });

  adminCommand(token, 'revoke <id>', 'revoke a token, and end its sessions').action(
    async (id: string, options: AdminOptions) => {
      await (await AdminApi.connect(options)).send('DELETE', path`/tokens/${id}`);
      return options.json ? printJson({ id }) : note(`Revoked the token ${id}.`);
    },
  );
}
