import { type Command, Option } from 'commander';
import { CLIENTS } from '../../core/client-configs/clients.js';
import { adminCommand } from '../admin-api.js';
import type { ConnectOptions } from '../connect/run.js';

export function addConnectCommand(program: Command): void {
  adminCommand(program, 'connect <client>', 'print the settings by which a client uses the gateway')
    .option('--write', "put them into the client's file, with a backup")
    .option('--file <file>', 'the file for --write, in place of the usual one')
    .addOption(
      new Option('--project', "with --write, use the client's file in this folder").conflicts('file'),
    )
    .option('--url <url>', "the gateway's address (or set GATEHOUSE_URL)")
    .option('--toolset <name>', 'connect to this toolset')
    .addOption(new Option('--server <name>', 'connect to this one server').conflicts('toolset'))
    .option('--compact', 'show the client a search tool in place of every definition')
    .option('--token <token>', 'the mcp token to use (or set GATEHOUSE_TOKEN)')
    .addOption(new Option('--user <user>', 'create a token for this user').conflicts('token'))
    .addOption(new Option('--oauth', 'use no token: the client signs in').conflicts(['token', 'user']))
    .addOption(
      new Option('--stdio', 'go through "gatehouse stdio", not straight to the URL').conflicts('oauth'),
    )
    .option('--name <name>', "the entry's name in the client's settings", 'gatehouse')
    .addHelpText('after', `\nClients: ${CLIENTS.map(({ id }) => id).join(', ')}`)
    .action(async (client: string, options: ConnectOptions) => {
      const { runConnect } = await import('../connect/run.js');
      await runConnect(client, options);
    });
}
