import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { dockerAvailable, dockerClient, nodeRunnerImage } from '../support/docker.js';
import { isAlive } from '../support/fixture.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { descendantsOf } from '../support/processes.js';
import { doMainJob } from './main-job.js';

const SLOW = 300_000;

async function crashAndRestart(gateway) {
  const records = await gateway.calls();
  const processes = descendantsOf(gateway.pid);
  expect(processes.some(({ command }) => command.includes('postgres'))).toBe(true);
  await gateway.stop('SIGKILL');
  await gateway.start();
  await expect.poll(() => processes.filter(({ pid }) => isAlive(pid))).toEqual([]);
  expect(await gateway.calls()).toEqual(records);
  return processes;
}

test.skipIf(!dockerAvailable)(
  'in a container: the main job, one container for fifty first calls, and nothing lost or left after kill -9',
  async () => {
    const gateway = await doMainJob({
      sandbox: { images: { node: await nodeRunnerImage() } },
      expected: { sandbox: 'docker' },
    });
    const id = (await readFile(join(gateway.data, 'gateway.id'), 'utf8')).trim();
    const containers = async () =>
      (await dockerClient().listContainers({ all: true })).filter(({ Labels }) =>
        Object.values(Labels).includes(id),
      );
    const servers = async () =>
      (await containers()).filter(({ Labels }) => Labels['gatehouse.role'] === 'server');
    await expect.poll(servers).toHaveLength(1);

    const client = await gateway.connect('eager');
    const reads = await Promise.all(
      Array.from({ length: 50 }, () => client.call('files__read_text_file', { path: '/workspace/note.txt' })),
    );
    expect(new Set(reads.map(textOf))).toEqual(new Set(['a note']));
    expect(await servers()).toHaveLength(2);

    await crashAndRestart(gateway);
    await expect.poll(containers).toEqual([]);
  },
  SLOW,
);

test.skipIf(!namespacesAvailable)(
  'in namespaces, where no engine answers: the main job, and nothing lost or left after kill -9',
  async () => {
    const env = { DOCKER_HOST: `unix://${process.env.TEST_SCRATCH}/no-engine.sock` };
    const gateway = await doMainJob({
      sandbox: { driver: 'auto' },
      expected: { sandbox: 'namespaces' },
      env,
    });
    const processes = await crashAndRestart(gateway);
    expect(processes.some(({ command }) => command.includes('server-filesystem'))).toBe(true);
  },
  SLOW,
);
