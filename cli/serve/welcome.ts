import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { settlesWithin, untilAborted } from '../../core/async/deadline.js';
import { writePrivateFile } from '../../core/config/data-folder.js';
import type { PrismaClient } from '../../core/db/generated/client.js';
import { readSetting, writeSetting } from '../../core/db/settings.js';
import { serverSpecSchema } from '../../core/model/server.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { signInLink } from '../../gateway/api/session.js';
import type { Gateway } from '../../gateway/gateway.js';
import type { User } from '../../gateway/identity/principal.js';
import { statusOf } from '../../gateway/servers/status.js';
import { FIRST_USER } from '../first-user.js';
import { print } from '../output.js';
import { describeServer } from '../server-formats.js';
import { nextSteps } from './next-steps.js';
import type { Settings } from './settings.js';

const STARTER_NAME = 'files';
const STARTER_PACKAGE = '@modelcontextprotocol/server-filesystem@2026.8.31';
const STARTER_WAIT_MS = 180_000;

export interface Welcome {
  readonly settings: Settings;
  readonly gateway: Gateway;
  readonly sandboxes: Sandboxes;
  readonly prisma: PrismaClient;
  readonly admin: User;
  readonly stop: AbortSignal;
}

/** Says how to connect. A first start also sets up what is needed for that, and counts as done only once it has. */
export async function welcome(context: Welcome): Promise<void> {
  const { settings, gateway, prisma, admin, stop } = context;
  const addresses = `Gatehouse is ready.\n\n  MCP URL  ${gateway.publicUrl}/mcp\n  Console  ${gateway.publicUrl}/admin`;
  if (await readSetting(prisma, 'first-start')) return print(`${addresses}\n`);

  // Whoever lists their own servers has no use for ours.
  const starter = settings.file?.source.document.has('servers') ? '' : await addStarterServer(context);
  if (stop.aborted) return;
  const { directory, audit } = gateway.parts;
  const change = {
    action: 'token.create',
    actor: admin,
    before: undefined,
    after: { user: FIRST_USER, kind: 'mcp' },
  } as const;
  const { token } = await audit.change(change, async () =>
    directory.issue(await directory.ensureUser(FIRST_USER, [], []), 'mcp'),
  );
  const credentials = credentialsText(
    gateway.publicUrl,
    token,
    settings.config.signIn.tokenDays,
    await signInLink(directory, admin, gateway.publicUrl),
  );

  // Output that is not a terminal usually ends up in a log.
  const { firstStart } = settings.folder;
  if (!process.stdout.isTTY) await writePrivateFile(firstStart, `${credentials}\n`);
  const shown = process.stdout.isTTY
    ? credentials
    : `${snippet(gateway.publicUrl, 'TOKEN')}\n\nYour client token and a one-time sign-in link are in ${firstStart}`;
  await writeSetting(prisma, 'first-start', new Date().toISOString());
  await print(`\n${starter}${addresses}\n\n${shown}\n\n${nextSteps(settings.folder.root, settings.env)}\n`);
}

async function addStarterServer({ settings, gateway, sandboxes, admin, stop }: Welcome): Promise<string> {
  const { scratch } = settings.folder;
  await sandboxes.prepareScratch();
  await writeFile(join(scratch, 'hello.txt'), 'Hello from inside the sandbox.\n', { flag: 'wx' }).catch(
    () => undefined,
  );
  const mounts = [{ from: scratch, to: '/workspace', write: true }];
  const spec = serverSpecSchema.parse({ npm: STARTER_PACKAGE, args: ['/workspace'], mounts });
  const { registry } = gateway.parts;
  const server = registry.find(STARTER_NAME) ?? (await registry.add(STARTER_NAME, spec, admin));
  await settlesWithin(untilAborted(server.provisioner.attempt ?? Promise.resolve(), stop), STARTER_WAIT_MS);
  return `The starter server ${describeServer(statusOf(server))}\n  Folder       ${scratch}, which it sees as /workspace\n\n`;
}

function credentialsText(url: string, token: string, days: number, link: string): string {
  return [
    `Client token for the user "${FIRST_USER}" (shown only this once, and good for ${days} days):\n\n  ${token}`,
    snippet(url, token),
    `Sign in to the console (the link works once):\n\n  ${link}`,
  ].join('\n\n');
}

function snippet(url: string, token: string): string {
  const gatehouse = { type: 'http', url: `${url}/mcp`, headers: { Authorization: `Bearer ${token}` } };
  return `Paste this into your client's MCP settings:\n\n${JSON.stringify({ mcpServers: { gatehouse } }, undefined, 2)}`;
}
