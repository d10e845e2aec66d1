import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { LogLine, ServerHosts, ServerStatus } from '../../core/model/api.js';
import { InputError, OperatorError } from '../../core/model/errors.js';
import { printable } from '../../core/text/printable.js';
import { AdminApi, adminCommand, type AdminOptions, path, withApi } from '../admin-api.js';
import { note, print, printJson, printList, shortTime } from '../output.js';
import {
  addEntryOptions,
  addListedOptions,
  checkSource,
  type EntryOptions,
  entryFrom,
  type ListedOptions,
} from '../server-entry.js';
import { describeServer, SERVER_COLUMNS, sharedProblemsOf } from '../server-formats.js';
import { addServerToolCommands } from './server-tools.js';

const POLL_MS = 250;
const SETUP_DEADLINE_MS = 900_000;

export function addServerCommands(program: Command): void {
  const server = program.command('server').description('list, add and look after MCP servers');

  adminCommand(server, 'list', 'list the servers, with their state, sandbox and Safety score').action(
    async (options: AdminOptions) => {
      const servers = await (await AdminApi.connect(options)).get<ServerStatus[]>('/servers');
      await printList(
        servers,
        options.json,
        SERVER_COLUMNS,
        'There are no servers. Add one with: gatehouse server add NAME --npm PACKAGE',
      );
      if (!options.json) for (const problem of sharedProblemsOf(servers)) note(`\n${problem}`);
    },
  );

  withApi(
    adminCommand(server, 'show <name>', "show one server's protections and Safety flags"),
    async (api, [name = ''], { json }) => {
      const status = await api.get<ServerStatus>(path`/servers/${name}`);
      await (json ? printJson(status) : print(describeServer(status)));
    },
  );

  withApi<EntryOptions & ListedOptions>(
    addListedOptions(
      addEntryOptions(
        adminCommand(server, 'add <name> [args...]', 'add a server; its own arguments go after --'),
      ),
    ),
    async (api, [name = '', ...args], options) => {
      if ((options.catalog ?? options.serverJson) !== undefined) {
        if (!(await (await import('../catalog/add.js')).addListed(api, name, args, options))) return;
      } else if (options.dryRun || options.set || options.option !== undefined)
        throw new InputError('--dry-run, --set and --option apply only with --catalog or --server-json.');
      else {
        checkSource(name, options);
        await api.send('POST', '/servers', { name, entry: entryFrom(options, args) });
      }
      await reportSetUp(api, name, options);
    },
  );

  withApi(
    adminCommand(server, 'remove <name>', 'remove a server; its calls stay on record'),
    async (api, [name = ''], { json }) => {
      await api.send('DELETE', path`/servers/${name}`);
      return json ? printJson({ name }) : note(`Removed the server ${name}.`);
    },
  );

  for (const [verb, summary] of [
    ['restart', "end a server's processes and list its tools again"],
    ['enable', 'let clients reach a server that is set up but not enabled'],
    ['disable', 'shut clients out of a server, and keep its install and settings'],
  ] as const) {
    withApi(adminCommand(server, `${verb} <name>`, summary), async (api, [name = ''], options) => {
      await api.send('POST', path`/servers/${name}/${verb}`);
      await reportSetUp(api, name, options);
    });
  }

  withApi(
    adminCommand(server, 'upgrade <name>', 'install the newest version that its entry allows'),
    async (api, [name = ''], options) => {
      note(`${name}: looking for a newer version`);
      await api.send('POST', path`/servers/${name}/upgrade`);
      await reportSetUp(api, name, options);
    },
  );

  withApi<{ follow?: boolean }>(
    adminCommand(server, 'logs <name>', "print a server's recent output").option(
      '-f, --follow',
      'keep printing new lines',
    ),
    printLogs,
  );

  withApi(
    adminCommand(server, 'hosts <name>', 'list the hosts that a server tried to reach'),
    async (api, [name = ''], { json }) => {
      await printHosts(name, await api.get<ServerHosts>(path`/servers/${name}/hosts`), json);
    },
  );

  withApi(
    adminCommand(server, 'rescan <name>', 'look its facts up and score it again'),
    async (api, [name = ''], { json }) => {
      await api.send('POST', path`/servers/${name}/rescan`);
      return json
        ? printJson({ name })
        : note(`${name} is being scanned. See the result with: gatehouse server show ${name}`);
    },
  );

  addServerToolCommands(server);

  for (const [verb, method, description] of [
    ['allow', 'PUT', 'let a server reach a host: NAME, *.SUFFIX, either with :PORT'],
    ['disallow', 'DELETE', 'take such a grant back'],
  ] as const) {
    withApi(
      adminCommand(server, `${verb} <name> <host>`, description),
      async (api, [name = '', host = ''], { json }) => {
        const hosts = await api.send<ServerHosts>(method, path`/servers/${name}/hosts/${host}`);
        return json
          ? printJson(hosts)
          : note(`${name} may now reach: ${hosts.granted.join(', ') || 'nothing'}`);
      },
    );
  }
}

async function reportSetUp(api: AdminApi, name: string, { json }: AdminOptions): Promise<void> {
  const deadline = Date.now() + SETUP_DEADLINE_MS;
  for (let shown: string | null = null; Date.now() < deadline; await sleep(POLL_MS)) {
    const status = await api.get<ServerStatus>(path`/servers/${name}`);
    if (status.progress !== null && status.progress !== shown) note(`${name}: ${(shown = status.progress)}`);
    if (['ready', 'unconnected', 'disabled'].includes(status.state))
      return json ? printJson(status) : print(describeServer(status));
    if (status.state === 'failed') {
      throw new OperatorError(
        `${status.error}\nThe gateway keeps trying. To give up: gatehouse server remove ${name}`,
      );
    }
  }
  throw new OperatorError(`${name} is still being set up; watch it with: gatehouse server list`);
}

async function printLogs(
  api: AdminApi,
  [name = '']: string[],
  { json, follow }: AdminOptions & { follow?: boolean },
): Promise<void> {
  for (let after = 0; ; await sleep(POLL_MS)) {
    const lines = await api.get<LogLine[]>(path`/servers/${name}/logs`, { after });
    if (json) return printJson(lines);
    for (const { time, text } of lines)
      await print(`${shortTime(time)}  ${printable(text.replaceAll('\t', '  '))}`);
    if (!follow)
      return lines.length === 0 ? note(`${name} has written nothing since the gateway started.`) : undefined;
    after = lines.at(-1)?.number ?? after;
  }
}

async function printHosts(name: string, hosts: ServerHosts, json: boolean | undefined): Promise<void> {
  if (json) return printJson(hosts);
  await printList(
    hosts.attempts,
    false,
    {
      HOST: ({ host }) => host,
      PORT: ({ port }) => port,
      ALLOWED: ({ allowed }) => allowed,
      BLOCKED: ({ blocked }) => blocked,
      LAST: ({ lastAttempt, lastReason, lastAddress }) =>
        `${shortTime(lastAttempt)} ${lastReason ? `blocked: ${lastReason} ${lastAddress ?? ''}` : 'allowed'}`,
    },
    `${name} has not tried to reach any host.`,
  );
  note(
    `\nIt may reach: ${hosts.granted.join(', ') || 'nothing'}. Allow a host with: gatehouse server allow ${name} HOST`,
  );
}
