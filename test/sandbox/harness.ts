import { randomUUID } from 'node:crypto';
import { chmod, mkdir, mkdtemp, readdir, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import type { z } from 'zod';
import type { EgressAttempt } from '../../core/model/egress.js';
import { sandboxSettingsSchema } from '../../core/model/sandbox.js';
import { serverSpecSchema } from '../../core/model/server.js';
import { handOver } from '../../core/sandbox/accounts.js';
import type { PreparedServer, PrepareOptions, SandboxOptions } from '../../core/sandbox/contract.js';
import { findProgram } from '../../core/sandbox/paths.js';
import { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { dockerAvailable, nodeRunnerImage } from '../support/docker.js';
import { namespacesMechanism } from '../support/namespaces.js';
import { Probe, PROBE_SOURCE } from './probe.js';

export type Mechanism = 'Docker' | 'bubblewrap' | 'util-linux' | 'none';
export type SpecInput = z.input<typeof serverSpecSchema>;

export const root = process.getuid?.() === 0;

/** Which sandboxes work for the user that this process now is. */
export async function findMechanisms() {
  return [
    { mechanism: 'Docker', available: dockerAvailable },
    {
      mechanism: 'bubblewrap',
      available: (await namespacesMechanism(process.env.PATH ?? '')) === 'bubblewrap',
    },
    { mechanism: 'util-linux', available: (await namespacesMechanism('')) === 'util-linux' },
  ] as const;
}

export interface HarnessOptions extends Partial<Omit<SandboxOptions, 'settings'>> {
  readonly settings?: z.input<typeof sandboxSettingsSchema>;
}

/** A sandbox layer for one test. Everything lies under a 0700 folder, as it does in a home. */
export async function createHarness(mechanism: Mechanism, overrides: HarnessOptions = {}) {
  const home = await realpath(await mkdtemp(join(tmpdir(), 'gatehouse-sandbox-')));
  const dataDir = overrides.dataDir ?? join(home, 'data');
  await mkdir(dataDir, { recursive: true });
  const attempts: EgressAttempt[] = [];
  const progress: string[] = [];
  const node =
    mechanism === 'Docker' ? (overrides.settings?.images?.node ?? (await nodeRunnerImage())) : undefined;
  const options: SandboxOptions = {
    dataDir,
    scratchDir: join(dataDir, 'scratch'),
    readOnlyPaths: [],
    gatewayId: randomUUID(),
    gatewayPort: () => undefined,
    onEgress: (attempt) => attempts.push(attempt),
    log: pino({ level: 'silent' }),
    ...overrides,
    hostEnv: {
      HOME: home,
      PATH: mechanism === 'util-linux' ? await pathWithoutBubblewrap(home) : process.env.PATH,
      DOCKER_HOST: mechanism === 'Docker' ? process.env.DOCKER_HOST : `unix://${home}/absent.sock`,
      ...overrides.hostEnv,
    },
    settings: sandboxSettingsSchema.parse({
      ...overrides.settings,
      images: { ...overrides.settings?.images, node },
    }),
  };
  const sandboxes = new Sandboxes(options);
  onTestFinished(async () => {
    await sandboxes.close();
    await rm(home, { recursive: true, force: true });
  });
  const { signal } = new AbortController();

  function prepare(spec: SpecInput, more: Partial<PrepareOptions> & { id?: string } = {}) {
    const parsed = serverSpecSchema.parse({ ...spec, ...(mechanism === 'none' && { sandbox: 'none' }) });
    const server = { id: more.id ?? 'server-1', name: 'probe', spec: parsed };
    return sandboxes.prepare(server, { onProgress: (step) => progress.push(step), signal, ...more });
  }

  function launch(server: PreparedServer, { env = {}, egress = [] }: Pick<SpecInput, 'env' | 'egress'> = {}) {
    return server.launch({ env: env as Record<string, string>, egress: () => egress, signal });
  }

  /** Starts a probe. Its `egress` array stays live: push to it to grant more. */
  async function probe(spec: SpecInput = {}, id = 'server-1') {
    const server = await prepare({ command: 'node', args: ['-e', PROBE_SOURCE], ...spec }, { id });
    return new Probe(await launch(server, spec));
  }

  /** A folder that a sandboxed server could write to, if its mount allowed. */
  async function folder(name: string, files: Record<string, string> = {}) {
    const path = join(home, name);
    await mkdir(path, { recursive: true });
    await chmod(path, 0o755);
    await handOver(path);
    for (const [file, text] of Object.entries(files)) {
      await writeFile(join(path, file), text);
      await handOver(join(path, file));
    }
    return path;
  }

  return { home, options, sandboxes, attempts, progress, prepare, launch, probe, folder };
}

async function pathWithoutBubblewrap(home: string) {
  const bin = join(home, 'bin');
  await mkdir(bin);
  for (const name of ['npm', 'uv']) {
    const program = await findProgram(name, process.env.PATH ?? '');
    if (program) await symlink(program, join(bin, name));
  }
  return bin;
}

/** The ids of this machine's processes that have `marker` among their arguments. */
export async function processesWith(marker: string) {
  const ids = (await readdir('/proc')).filter((entry) => /^\d+$/.test(entry));
  const lines = await Promise.all(ids.map((id) => readFile(`/proc/${id}/cmdline`, 'utf8').catch(() => '')));
  return ids.filter((_, index) => lines[index]?.includes(marker));
}
