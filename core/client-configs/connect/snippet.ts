import type { ClientSnippet } from '../../model/client-configs.js';
import type { Client } from '../clients.js';
import { usualFilesOf } from '../places.js';
import type { Settings } from '../settings.js';
import { tomlTable } from './toml-table.js';

export const TOKEN_PLACEHOLDER = 'YOUR_TOKEN';
export const ENTRY_NAME = 'gatehouse';

/** How one client is to reach the gateway. */
export interface Link {
  /** The entry's name in the client's settings. */
  readonly name: string;
  readonly url: string;
  /** Absent where the client is to sign in. */
  readonly token: string | undefined;
  /** The words that run `gatehouse` on the client's computer. */
  readonly program: readonly [string, ...string[]];
  /** Use the bridge although the client could take a URL. */
  readonly bridged?: boolean;
}

export function entryFor(client: Client, { url, token, program, bridged }: Link): Settings {
  if (client.remote && !bridged)
    return client.remote(url, token === undefined ? undefined : { Authorization: `Bearer ${token}` });
  const { local = (command, args, env) => ({ command, args, env }) } = client;
  if (token === undefined) return local('npx', ['-y', 'mcp-remote', url], undefined);
  const [command, ...args] = program;
  return local(command, [...args, 'stdio'], { GATEHOUSE_URL: url, GATEHOUSE_TOKEN: token });
}

export function snippetFor(client: Client, link: Link): ClientSnippet {
  const { id, title, format, section } = client;
  const entry = entryFor(client, link);
  const text =
    format === 'toml'
      ? tomlTable([section, link.name], entry).join('\n')
      : JSON.stringify({ [section]: { [link.name]: entry } }, undefined, 2);
  return { client: id, title, files: usualFilesOf(client), format, text, notes: notesFor(client, link) };
}

function notesFor({ title, remote, signIn }: Client, { name, token, program, bridged }: Link): string[] {
  if (remote && !bridged) {
    if (token !== undefined) return [];
    return [signIn ? `To sign in, ${signIn.replace('NAME', name)}` : `${title} will ask you to sign in.`];
  }
  if (token === undefined)
    return [`${title} starts mcp-remote, a bridge from npm that opens your browser to sign in.`];
  const lookup = `It must find "${program[0]}"; if it does not, put the command's full path in its place.`;
  return [
    `${title} starts "gatehouse stdio", which bridges it to the gateway.`,
    ...(/[\\/]/.test(program[0]) ? [] : [lookup]),
  ];
}
