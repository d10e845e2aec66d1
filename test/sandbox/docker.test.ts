import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  addProgram,
  dockerAvailable,
  dockerClient,
  importImage,
  nodeRunnerImage,
} from '../support/docker.js';
import { imageRegistry } from '../support/image-registry.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { createHarness } from './harness.js';
import { webListener } from './listeners.js';
import { canStartEngine, privateEngine } from './private-engine.js';
import { Probe, PROBE_SOURCE } from './probe.js';

/** Nothing listens on port 1 of the engine's own loopback. */
const UNPULLABLE = '127.0.0.1:1/absent:1';

function containersOf(gatewayId: string, client = dockerClient()) {
  return client.listContainers({ all: true, filters: { label: [`gatehouse.gateway=${gatewayId}`] } });
}

function serverImage() {
  return importImage({
    name: 'server',
    changes: [
      'ENTRYPOINT ["/node", "-e"]',
      'CMD ["console.log(1 + 1)"]',
      'USER root',
      'VOLUME /data',
      'LABEL gatehouse.gateway=another',
    ],
    fill: (folder) => addProgram(folder, process.execPath, '/node'),
  });
}

describe.skipIf(!dockerAvailable)('a container', () => {
  test('has every protection that it claims, and is removed when it stops', async () => {
    const { probe, prepare, options } = await createHarness('Docker', { settings: { runtime: 'runc' } });
    const server = await probe({ limits: { cpus: 0.5 } });
    expect(await server.read('/proc/self/status')).toMatch(/^Seccomp:\s+2$/m);
    expect(await server.read('/proc/1/cmdline')).toMatch(/init/);
    expect((await prepare({ command: 'node' })).confinement.protections).toHaveLength(12);

    const listed = await containersOf(options.gatewayId);
    const both = await Promise.all(listed.map(({ Id }) => dockerClient().getContainer(Id).inspect()));
    expect(both.map(({ HostConfig }) => HostConfig.NanoCpus).toSorted((a = 0, b = 0) => a - b)).toEqual([
      5e8, 1e9,
    ]);
    for (const { HostConfig } of both)
      expect(HostConfig).toMatchObject({
        ReadonlyRootfs: true,
        CapDrop: ['ALL'],
        Runtime: 'runc',
        LogConfig: { Type: 'none' },
      });
    await server.process.stop();
    expect(await containersOf(options.gatewayId)).toEqual([]);
  });

  test('may use memory up to its limit, and is reported as out of memory beyond it', async () => {
    const server = await (await createHarness('Docker')).probe({ limits: { memoryMb: 128 } });
    const fill = (megabytes: number) =>
      server.run((size) => Buffer.alloc(size * 2 ** 20, 1).length / 2 ** 20, megabytes);
    expect(await fill(32)).toBe(32);
    await expect(fill(512)).rejects.toThrow('was killed for using more than 128 MB');
    expect((await server.process.exited).cause).toBe('out-of-memory');
  });

  test('may start processes up to its limit', async () => {
    const server = await (await createHarness('Docker')).probe({ limits: { processes: 40 } });
    const start = (count: number) =>
      server.run(
        (length) =>
          Array.from({ length }, () =>
            require('node:child_process')
              .spawn('/bin/sh')
              .on('error', () => {}),
          ).filter(({ pid }) => pid).length,
        count,
      );
    expect(await start(5)).toBe(5);
    expect(await start(60)).toBeLessThan(35);
  });

  test('is not reaped by another gateway, and ends when its forwarder does', async () => {
    const [one, other] = [await createHarness('Docker'), await createHarness('Docker')];
    const server = await one.probe();
    await other.sandboxes.reap();
    expect(await server.run(() => 'alive')).toBe('alive');

    const forwarder = (await containersOf(one.options.gatewayId)).find(
      ({ Labels }) => Labels['gatehouse.role'] === 'forwarder',
    );
    await dockerClient()
      .getContainer(forwarder?.Id ?? '')
      .kill();
    expect((await server.process.exited).cause).toBe('exited');
    await expect.poll(() => containersOf(one.options.gatewayId)).toEqual([]);
  });
});

describe.skipIf(!dockerAvailable)('an image', () => {
  test('runs its own command from its digest, wherever its tag has moved', async () => {
    const { prepare, launch, options } = await createHarness('Docker');
    const tag = { repo: 'gatehouse-test/moving', tag: options.gatewayId };
    const image = `${tag.repo}:${tag.tag}`;
    await dockerClient()
      .getImage(await serverImage())
      .tag(tag);
    onTestFinished(() => dockerClient().getImage(image).remove());
    const locked = (await prepare({ image })).installation;
    expect(locked).toEqual({
      name: tag.repo,
      version: tag.tag,
      digest: expect.stringMatching(/^sha256:/),
      lock: null,
    });

    await dockerClient()
      .getImage(await nodeRunnerImage())
      .tag(tag);
    expect(await text((await launch(await prepare({ image }, { locked }))).stdout)).toBe('2\n');
    expect((await prepare({ image })).installation?.digest).not.toBe(locked?.digest);
  });

  test('gains no user, volume or label by asking, and has egress like any server', async () => {
    const { prepare, launch, options } = await createHarness('Docker');
    const site = await webListener();
    const prepared = await prepare({
      image: await serverImage(),
      args: [PROBE_SOURCE],
      limits: { scratchMb: 1 },
    });
    const server = new Probe(
      await launch(prepared, { egress: [site.address, `site.localhost:${site.port}`] }),
    );

    expect(await server.run(() => process.getuid?.())).not.toBe(0);
    await server.write('/data/small', 'x');
    await expect(server.write('/data/large', 'x'.repeat(2_000_000))).rejects.toThrow('ENOSPC');
    expect((await containersOf(options.gatewayId)).map(({ Mounts }) => Mounts)).toEqual([[], []]);
    expect(await server.fetch(`http://site.localhost:${site.port}/`)).toBe('200 hello');
  });

  test('that speaks HTTP is reached with no published port', async () => {
    const { prepare, launch } = await createHarness('Docker');
    const server = new Probe(
      await launch(await prepare({ image: await serverImage(), args: [PROBE_SOURCE], http: { port: 8080 } })),
    );
    await expect(server.process.connect?.()).rejects.toThrow('nothing listens on port 8080');

    await server.evaluate(
      `new Promise((listening) => require('http').createServer((request, response) => response.end(request.url)).listen(8080, listening))`,
    );
    const socket = await server.process.connect?.();
    const body = await new Promise((resolve) =>
      get({ path: '/mcp', createConnection: () => socket }, (response) => resolve(text(response))),
    );
    expect(body).toBe('/mcp');
  });

  test('is pulled with progress, and pulled again by its digest where it is missing', async () => {
    const { prepare, progress } = await createHarness('Docker');
    const image = `${await imageRegistry()}/tool`;
    const locked = (await prepare({ image })).installation;
    expect(progress).toEqual([`pulling ${image}`, `pulling ${image}: layer 1 done`]);

    await dockerClient().getImage(image).remove();
    await prepare({ image }, { locked });
    const { RepoDigests } = await dockerClient().getImage(`${image}@${locked?.digest}`).inspect();
    expect(RepoDigests).toEqual([`${image}@${locked?.digest}`]);

    const upgraded = (await prepare({ image })).installation;
    expect(upgraded?.digest).not.toBe(locked?.digest);
    for (const digest of [locked?.digest, upgraded?.digest])
      await dockerClient().getImage(`${image}@${digest}`).remove({ force: true });
  });

  test('that cannot be pulled is named, with the remedy', async () => {
    const { prepare } = await createHarness('Docker');
    await expect(prepare({ image: UNPULLABLE })).rejects.toThrow(`run "docker pull ${UNPULLABLE}" first`);
  });
});

describe('the choice of driver', () => {
  const both = dockerAvailable && namespacesAvailable;

  test.skipIf(!both)('falls back, saying why, where the runner image cannot be had', async () => {
    const { prepare, sandboxes } = await createHarness('Docker', {
      settings: { images: { node: UNPULLABLE } },
    });
    const { confinement } = await prepare({ command: 'node' });
    expect(confinement).toMatchObject({
      kind: 'namespaces',
      warnings: [expect.stringContaining(`${UNPULLABLE} could not be pulled`)],
    });
    expect(await sandboxes.diagnose()).toContainEqual(
      expect.objectContaining({ name: 'node runner image', remedy: expect.stringContaining(UNPULLABLE) }),
    );
  });

  test.skipIf(!both)('never falls back once Docker has been used, until an admin says so', async () => {
    const first = await createHarness('Docker');
    expect((await first.prepare({ command: 'node' })).confinement.kind).toBe('docker');
    expect((await first.sandboxes.diagnose()).filter(({ ok }) => !ok)).toEqual([]);

    const { dataDir } = first.options;
    const later = await createHarness('bubblewrap', { dataDir });
    await expect(later.prepare({ command: 'node' })).rejects.toThrow('set sandbox.driver to "namespaces"');
    expect((await later.sandboxes.diagnose()).filter(({ ok }) => !ok)).toMatchObject([
      { name: 'engine', remedy: expect.stringContaining('Start Docker') },
    ]);

    const told = await createHarness('bubblewrap', { dataDir, settings: { driver: 'namespaces' } });
    expect((await told.prepare({ command: 'node' })).confinement.kind).toBe('namespaces');
    await expect(told.prepare({ image: UNPULLABLE })).rejects.toThrow('An image needs Docker');
  });

  test.skipIf(!dockerAvailable)('refuses where the runtime that was asked for is missing', async () => {
    const { prepare } = await createHarness('Docker', { settings: { runtime: 'absent' } });
    await expect(prepare({ command: 'node' })).rejects.toThrow('it has no runtime "absent"');
  });

  test('refuses where there is no sandbox at all, and gives the remedies', async () => {
    const platform = Object.getOwnPropertyDescriptor(process, 'platform') ?? {};
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    onTestFinished(() => void Object.defineProperty(process, 'platform', platform));
    const { prepare, sandboxes } = await createHarness('bubblewrap');
    await expect(prepare({ command: 'node' })).rejects.toThrow(
      /No sandbox is available.*Start Docker.*bubblewrap.*sandbox: none/,
    );
    expect((await sandboxes.diagnose()).map(({ ok }) => ok)).toEqual([false, false]);
  });
});

test.skipIf(!canStartEngine)(
  'a lost engine ends its servers, refuses launches, and is used again when it returns',
  async () => {
    const { hostEnv, client, startEngine, stopEngine } = await privateEngine();
    const settings = { images: { node: await nodeRunnerImage(client) } };
    const { prepare, launch, options } = await createHarness('Docker', { hostEnv, settings });
    const prepared = await prepare({ command: 'node', args: ['-e', PROBE_SOURCE] });
    const server = new Probe(await launch(prepared));

    await stopEngine();
    expect((await server.process.exited).cause).toBe('engine-lost');
    await expect(launch(prepared)).rejects.toThrow('The Docker engine is not answering');

    await startEngine();
    expect(await new Probe(await launch(prepared)).run(() => 'alive')).toBe('alive');
    await expect
      .poll(async () => (await containersOf(options.gatewayId, client)).map(({ State }) => State))
      .toEqual(['running', 'running']);
  },
);
