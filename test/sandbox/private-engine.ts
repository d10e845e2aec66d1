import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { connectEngine } from '../../core/sandbox/docker/engine.js';
import { findProgram } from '../../core/sandbox/paths.js';
import { until } from '../support/gateway.js';
import { processesWith, root } from './harness.js';

export const canStartEngine = root && (await findProgram('dockerd', process.env.PATH ?? '')) !== undefined;

/** A Docker engine for one test, which that test may stop. */
export async function privateEngine() {
  const engine = await startPrivateEngine();
  onTestFinished(engine.dispose);
  return engine;
}

export async function startPrivateEngine() {
  const folder = await mkdtemp(join(tmpdir(), 'gh-engine-'));
  const script = fileURLToPath(new URL('../../.ci/docker-engine', import.meta.url));
  const startEngine = async () => (await promisify(execFile)(script, [folder])).stdout.trim();
  async function stopEngine() {
    process.kill(Number(await readFile(join(folder, 'pid'), 'utf8')));
    await until('the engine to end', async () => (await processesWith(folder)).length === 0);
  }
  const hostEnv = { DOCKER_HOST: await startEngine() };
  async function dispose() {
    if ((await processesWith(folder)).length > 0) await stopEngine();
    await rm(folder, { recursive: true });
  }
  return { hostEnv, client: (await connectEngine(hostEnv)).client, startEngine, stopEngine, dispose };
}
