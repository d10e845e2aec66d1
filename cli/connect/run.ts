import { fileURLToPath } from 'node:url';
import { type Client, clientNamed } from '../../core/client-configs/clients.js';
import { SettingsFile } from '../../core/client-configs/connect/edit-settings.js';
import {
  entryFor,
  type Link,
  snippetFor,
  TOKEN_PLACEHOLDER,
} from '../../core/client-configs/connect/snippet.js';
import type { Settings } from '../../core/client-configs/settings.js';
import type { IssuedToken } from '../../core/model/api.js';
import type { ConnectSnippets } from '../../core/model/client-configs.js';
import { InputError, OperatorError } from '../../core/model/errors.js';
import type { TokenRecord } from '../../core/model/identity.js';
import { AdminApi, type AdminOptions, path } from '../admin-api.js';
import { FIRST_USER } from '../first-user.js';
import { localMcpUrl, mcpUrlOf } from '../mcp-url.js';
import { note, print, printJson } from '../output.js';
import { warnOfUnknown } from '../unknown-names.js';
import { fileOf, readIfPresent, replaceFile } from './client-file.js';

export interface ConnectOptions extends AdminOptions {
  readonly write?: boolean;
  readonly file?: string;
  readonly project?: boolean;
  readonly url?: string;
  readonly toolset?: string;
  readonly server?: string;
  readonly compact?: boolean;
  readonly token?: string;
  readonly user?: string;
  readonly oauth?: boolean;
  readonly stdio?: boolean;
  readonly name: string;
}

const CLIENT_TOKEN = /gth_mcp_[\w-]+/;
/** A client that is started from the desktop has none of a shell's PATH. */
const PROGRAM = [process.execPath, fileURLToPath(new URL('../main.js', import.meta.url))] as const;

export async function runConnect(clientName: string, options: ConnectOptions): Promise<void> {
  const client = clientNamed(clientName);
  if (!/^[\w-]{1,64}$/.test(options.name)) throw new InputError('--name takes letters, digits, "-" and "_".');
  const file = fileOf(client, options);
  const old = options.write ? await readIfPresent(file) : undefined;
  // Read before a token is made, so that a broken file costs none.
  const settings = new SettingsFile(client, old ?? Buffer.of(), file);

  const gateway = await gatewayAtHand(options);
  const url = endpointOf(await addressOf(options, gateway), options);
  if (gateway && options.url === undefined) await checkTarget(gateway, options);
  const token = options.oauth
    ? undefined
    : await tokenFor(url, settings.entry(options.name), options, gateway);
  const link: Link = { name: options.name, url: url.href, token, program: PROGRAM, bridged: options.stdio };
  const { text, notes } = snippetFor(client, link);

  if (options.write)
    await write(client, file, old, settings.withEntry(link.name, entryFor(client, link)), options);
  else if (options.json) await printJson({ client: client.id, url, file, snippet: text, notes });
  else {
    note(`Put this into ${file}, or let --write do it:\n`);
    await print(text);
  }
  for (const sentence of notes) note(sentence);
  if (token === TOKEN_PLACEHOLDER)
    note(`Replace ${TOKEN_PLACEHOLDER} with a token, which an admin makes with: gatehouse token create USER`);
  else if (token !== undefined && options.write && options.project)
    note('The file now holds a token. Keep it out of version control, or use --oauth.');
}

async function write(
  client: Client,
  file: string,
  old: Buffer | undefined,
  bytes: Buffer,
  { json }: AdminOptions,
): Promise<void> {
  const changed = old?.equals(bytes) !== true;
  const backup = changed ? await replaceFile(file, old, bytes) : undefined;
  if (json) return printJson({ client: client.id, file, changed, backup: backup ?? null });
  if (!changed) return note(`${file} has this entry already.`);
  note(
    `Wrote the entry to ${file}.${backup ? ` The old file is ${backup}.` : ''} Restart ${client.title} to use it.`,
  );
}

/** A gateway that this command may administer. A snippet needs none. */
async function gatewayAtHand(options: ConnectOptions): Promise<AdminApi | undefined> {
  if (options.user !== undefined) return AdminApi.connect(options);
  if (CLIENT_TOKEN.test(process.env.GATEHOUSE_TOKEN ?? '')) return undefined;
  return AdminApi.connect(options).catch((error: unknown) => {
    if (error instanceof OperatorError) return undefined;
    throw error;
  });
}

async function addressOf({ url, data }: ConnectOptions, gateway: AdminApi | undefined): Promise<URL> {
  const { GATEHOUSE_URL } = process.env;
  if (url !== undefined) return mcpUrlOf(url, '--url');
  if (GATEHOUSE_URL && data === undefined) return mcpUrlOf(GATEHOUSE_URL, 'GATEHOUSE_URL');
  if (gateway) return new URL((await gateway.get<ConnectSnippets>('/connect')).url);
  const local = await localMcpUrl(data);
  note(`This is for the gateway at ${local.origin}. Name another with --url.`);
  return local;
}

async function checkTarget(gateway: AdminApi, { toolset, server }: ConnectOptions): Promise<void> {
  if (toolset !== undefined) await warnOfUnknown(gateway, 'toolset', [toolset]);
  else if (server !== undefined) await warnOfUnknown(gateway, 'server', [server]);
}

function endpointOf(address: URL, { toolset, server, compact }: ConnectOptions): URL {
  const url = new URL(address);
  if (toolset !== undefined) url.pathname = path`/toolsets/${toolset}/mcp`;
  if (server !== undefined) url.pathname = path`/servers/${server}/mcp`;
  if (compact) url.searchParams.set('mode', 'compact');
  return url;
}

/** An `api` token never goes into a client's settings, where a model could use it to grant its own confirmations. */
async function tokenFor(
  url: URL,
  entry: Settings,
  options: ConnectOptions,
  gateway: AdminApi | undefined,
): Promise<string> {
  const given = options.token?.trim();
  if (given !== undefined) {
    if (/^(?!gth_api_)[!-~]+$/.test(given)) return given;
    throw new InputError('--token takes an mcp token. Make one with: gatehouse token create USER');
  }
  const written = JSON.stringify(entry);
  const earlier = written.includes(`"${url.origin}/`) ? written : '';
  const known = CLIENT_TOKEN.exec(`${process.env.GATEHOUSE_TOKEN} ${earlier}`)?.[0];
  if (options.user === undefined && known !== undefined) return known;
  // Only on one's own gateway is the first user oneself, and its token must go to no other.
  const isOwn = options.url === undefined && !process.env.GATEHOUSE_URL;
  const user = options.user ?? (options.write && isOwn ? FIRST_USER : undefined);
  if (!gateway || user === undefined) return TOKEN_PLACEHOLDER;
  const { id, token, expiresAt } = await gateway.send<IssuedToken & Pick<TokenRecord, 'expiresAt'>>(
    'POST',
    '/tokens',
    { user },
  );
  note(`Created the token ${id} for ${user}${expiresAt ? `, good until ${expiresAt.slice(0, 10)}` : ''}.`);
  return token;
}
