import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { promisify } from 'node:util';
import { pino } from 'pino';
import { sandboxSettingsSchema } from '../../core/model/sandbox.js';
import { serverSpecSchema } from '../../core/model/server.js';
import { defaultAccount } from '../../core/sandbox/accounts.js';
import { forwarderArguments } from '../../core/sandbox/inside/script.js';
import { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { nodeRunnerImage } from '../support/docker.js';

// The sandbox layer alone, on the official filesystem server: npx tsx test/bench/sandbox.ts

const PACKAGE = '@modelcontextprotocol/server-filesystem';
const ROUNDS = 9;
const CALLS = 1_000;

interface Started {
  readonly stdin: Writable;
  readonly stdout: Readable;
  stop(): Promise<unknown>;
}

const folder = await mkdtemp(join(tmpdir(), 'gatehouse-bench-'));
const image = await nodeRunnerImage();
const { signal } = new AbortController();

async function throughSandboxes(
  name: string,
  driver: string,
  { PATH = process.env.PATH, sandbox }: { PATH?: string; sandbox?: 'none' } = {},
) {
  const dataDir = join(folder, name);
  const sandboxes = new Sandboxes({
    settings: sandboxSettingsSchema.parse({ driver, images: { node: image } }),
    dataDir,
    scratchDir: join(dataDir, 'scratch'),
    readOnlyPaths: [],
    gatewayId: randomUUID(),
    gatewayPort: () => undefined,
    hostEnv: { ...process.env, PATH },
    onEgress() {},
    log: pino({ level: 'silent' }),
  });
  const spec = serverSpecSchema.parse({ npm: `${PACKAGE}@2026.8.31`, args: ['/tmp'], sandbox });
  const prepared = await sandboxes.prepare({ id: 'files', name: 'files', spec }, { onProgress() {}, signal });
  return (): Promise<Started> => prepared.launch({ env: {}, egress: () => [], signal });
}

/** The same two containers by hand. It does not wait for the forwarder to listen, which favours it. */
async function dockerRun(): Promise<Started> {
  const docker = async (...args: string[]) => (await promisify(execFile)('docker', args)).stdout.trim();
  const installs = join(folder, 'docker/sandbox/installs/files');
  const install = (await readdir(installs)).find((entry) => !entry.includes('.')) ?? '';
  const { uid, gid } = defaultAccount();
  const flags = (text: string) =>
    `-i --read-only --cap-drop ALL --security-opt no-new-privileges --log-driver none --cpus 1 --entrypoint node ${text}`.split(
      ' ',
    );
  const forwarder = await docker(
    'run',
    ...flags('-d --network none --dns 127.77.0.1 --user 65533:65533 --memory 384m --pids-limit 32'),
    image,
    ...forwarderArguments(),
  );
  const server = spawn('docker', [
    'run',
    ...flags(
      `--rm --init --network container:${forwarder} --user ${uid}:${gid} --memory 512m --pids-limit 256 --tmpfs /tmp`,
    ),
    `--volume=${join(installs, install)}:/gatehouse/server:ro`,
    image,
    `/gatehouse/server/node_modules/${PACKAGE}/dist/index.js`,
    '/tmp',
  ]);
  const stop = () => {
    server.stdin.end();
    return once(server, 'exit').then(() => docker('rm', '--force', forwarder));
  };
  return { stdin: server.stdin, stdout: server.stdout, stop };
}

async function measure(start: () => Promise<Started>) {
  const began = performance.now();
  const server = await start();
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  async function call() {
    const sent = performance.now();
    const params = { name: 'list_allowed_directories', arguments: {} };
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
    const { value } = await lines.next();
    if (!String(value).includes('Allowed directories')) throw new Error(`Unexpected answer: ${value}`);
    return performance.now() - sent;
  }
  await call();
  const first = performance.now() - began;
  const later: number[] = [];
  while (later.length < CALLS) later.push(await call());
  await server.stop();
  return { first, later: median(later) };
}

function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

try {
  const ways = Object.entries({
    unconfined: await throughSandboxes('none', 'auto', { sandbox: 'none' }),
    bubblewrap: await throughSandboxes('bubblewrap', 'namespaces'),
    'util-linux': await throughSandboxes('util-linux', 'namespaces', { PATH: '' }),
    Docker: await throughSandboxes('docker', 'docker'),
    'docker run': dockerRun,
  }).map(([way, start]) => ({ way, start, results: [] as { first: number; later: number }[] }));
  // In turns, so that a busy moment falls on all alike.
  for (let round = 0; round < ROUNDS; round += 1)
    for (const { start, results } of ways) results.push(await measure(start));
  console.table(
    ways.map(({ way, results }) => ({
      way,
      'first answer, ms': Math.round(median(results.map(({ first }) => first))),
      'later calls, ms': Number(median(results.map(({ later }) => later)).toFixed(3)),
    })),
  );
} finally {
  await rm(folder, { recursive: true });
}
