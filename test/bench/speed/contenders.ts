import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, scratchFolder, startGateway, until } from '../../support/gateway.js';
import { descendantsOf } from '../../support/processes.js';
import { openSessions } from './load.js';

const PEERS = ['mcp-hub@4.2.1', 'mcp-proxy@6.7.19'];
const PEER_FOLDER = join(ROOT, 'node_modules/.cache/bench-peers');
const HERE = join(ROOT, 'test/bench/speed');
const ECHO = join(HERE, 'echo-server.mjs');

/** A hundred rules. None ends the search early, and a quarter have a condition that is evaluated. */
const RULE_KINDS = [
  (index) => ({ servers: ['it'], tools: [`move_${index}*`] }),
  (index) => ({ tools: ['ech*'], groups: [`team-${index}`] }),
  () => ({ risk: ['read'], safetyBelow: 10 }),
  (index) => ({ servers: ['it'], when: `args.message == "forbidden ${index}"` }),
];
export const POLICY = {
  rules: [
    ...Array.from({ length: 99 }, (_, index) => ({
      id: `r${index}`,
      effect: 'deny',
      ...RULE_KINDS[index % 4](index),
    })),
    { id: 'everyone', effect: 'allow' },
  ],
};

export async function installPeers() {
  if (existsSync(join(PEER_FOLDER, 'node_modules/.bin/mcp-proxy'))) return;
  await mkdir(PEER_FOLDER, { recursive: true });
  await promisify(execFile)('npm', [
    'install',
    '--prefix',
    PEER_FOLDER,
    '--no-audit',
    '--ignore-scripts',
    ...PEERS,
  ]);
}

async function launch(name, port, args, { prepare, ...traits } = {}) {
  const home = await scratchFolder();
  await prepare?.(home);
  const child = spawn(process.execPath, args, {
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH },
    stdio: 'ignore',
  });
  const contender = {
    name,
    url: `http://127.0.0.1:${port}/mcp`,
    pid: child.pid,
    ...traits,
    async stop() {
      const pids = descendantsOf(child.pid).map(({ pid }) => pid);
      for (const pid of [child.pid, ...pids]) process.kill(pid, 'SIGKILL');
      await once(child, 'exit');
      await rm(home, { recursive: true, force: true });
    },
  };
  const [trial] = await until(name, () => openSessions(contender, 1).catch(() => undefined));
  await trial.close();
  return contender;
}

export function startBareRelay() {
  return launch('bare relay', 20_000, [join(HERE, 'bare-relay.mjs'), '20000', process.execPath, ECHO]);
}

export function startProxy() {
  const program = join(PEER_FOLDER, 'node_modules/.bin/mcp-proxy');
  return launch('mcp-proxy', 20_001, [
    program,
    '--host',
    '127.0.0.1',
    '--port',
    '20001',
    '--',
    process.execPath,
    ECHO,
  ]);
}

export function startHub() {
  const program = join(PEER_FOLDER, 'node_modules/.bin/mcp-hub');
  return launch('mcp-hub', 20_002, [program, '--port', '20002', '--config', 'mcp.json'], {
    isOldTransport: true,
    async prepare(home) {
      const mcpServers = { it: { command: process.execPath, args: [ECHO] } };
      await writeFile(join(home, 'mcp.json'), JSON.stringify({ mcpServers }));
      // With a fresh cache it does not call its marketplace.
      const cache = join(home, '.local/share/mcp-hub/cache');
      await mkdir(cache, { recursive: true });
      const registry = {
        registry: { servers: [{ id: 'none' }] },
        lastFetchedAt: Date.now(),
        serverDocumentation: {},
      };
      await writeFile(join(cache, 'registry.json'), JSON.stringify(registry));
    },
  });
}

export function echoEntry(tools = 1) {
  return { command: process.execPath, args: [ECHO, String(tools)], sandbox: 'none' };
}

export function confinedEcho(image) {
  return {
    sandbox: { driver: 'docker', images: { node: image } },
    servers: {
      it: { command: 'node', args: ['/app/echo-server.mjs'], mounts: [{ from: HERE, to: '/app' }] },
    },
  };
}

/** As shipped: its own PostgreSQL, a token, validation, redaction, both commits and sealing. */
export async function startGatehouse(name, config = { servers: { it: echoEntry() } }, options = {}) {
  return contenderOf(
    name,
    await startGateway({ config: { policy: POLICY, ...config }, embedded: true, ...options }),
  );
}

export async function contenderOf(name, gateway) {
  return {
    name,
    gateway,
    url: `${gateway.url}/mcp`,
    token: await gateway.token('caller'),
    get pid() {
      return gateway.pid;
    },
    get databasePid() {
      if (gateway.databaseUrl) return undefined;
      return Number.parseInt(readFileSync(join(gateway.data, 'postgres/postmaster.pid'), 'utf8'));
    },
    /** Sealing follows the calls by half a second, and is part of their cost. */
    settle: () => gateway.api('GET', '/audit/status'),
    stop: () => gateway.dispose(),
  };
}
