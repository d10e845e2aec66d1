import type { Command } from 'commander';
import type { ConnectionSummary, OwnConnection, ServerConnections } from '../../core/model/connections.js';
import { OperatorError } from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import { adminCommand, path, withApi } from '../admin-api.js';
import { type Columns, note, print, printJson, printList, shortTime } from '../output.js';

const COLUMNS: Columns<ConnectionSummary> = {
  SERVER: ({ server }) => server,
  MODE: ({ mode }) => mode,
  STATE: ({ state }) => state,
  USER: ({ user }) => user,
  SCOPES: ({ scopes }) => scopes.join(' '),
  SINCE: ({ connectedAt }) => connectedAt && shortTime(connectedAt),
};

export function addConnectionCommands(program: Command): void {
  const connection = program.command('connection').description('accounts at remote servers that use OAuth');

  withApi(
    adminCommand(
      connection,
      'list [server]',
      "list the accounts that your calls use, or all of one server's",
    ),
    async (api, [server], { json }) => {
      if (server === undefined)
        return printList(
          await api.get<OwnConnection[]>('/connections'),
          json,
          COLUMNS,
          'No server uses OAuth.',
        );
      const { mode, connections } = await api.get<ServerConnections>(path`/servers/${server}/connections`);
      const empty = mode ? `Nobody has connected ${server}.` : `${server} does not use OAuth.`;
      return printList(connections, json, COLUMNS, empty);
    },
  );

  withApi(
    adminCommand(connection, 'add <server>', 'print the link at which an account is connected'),
    async (api, [server = ''], { json }) => {
      const found = (await api.get<OwnConnection[]>('/connections')).find((each) => each.server === server);
      if (!found) throw new OperatorError(`No server named ${quoted(server)} uses OAuth.`);
      if (!found.mayChange) {
        const whose = found.mode === 'shared' ? 'one that an admin connects' : "the gateway's own";
        throw new OperatorError(`The account of "${server}" is ${whose}.`);
      }
      if (json) return printJson({ server, link: found.link });
      note('Open this in a browser that is signed in to the console:');
      return print(found.link);
    },
  );

  withApi<{ user?: string }>(
    adminCommand(
      connection,
      'remove <server>',
      "drop your account at a server, or the server's shared one",
    ).option('--user <name>', "drop this user's instead (admins only)"),
    async (api, [server = ''], { user, json }) => {
      const route =
        user === undefined ? path`/connections/${server}` : path`/servers/${server}/connections/${user}`;
      await api.send('DELETE', route);
      return json ? printJson({ server, user }) : note(`Dropped the connection to ${server}.`);
    },
  );
}
