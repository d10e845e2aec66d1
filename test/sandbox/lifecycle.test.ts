import { execFileSync, spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chown, copyFile, mkdir, readFile, rename, stat, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createHarness, findMechanisms, processesWith, root } from './harness.js';

const sandboxed = await findMechanisms();
const [, ...namespaces] = sandboxed;
const unconfined = { mechanism: 'none', available: process.platform === 'linux' } as const;

/** Ignores the end of its input and SIGTERM, and starts a child in a session of its own that does too. */
function stubbornServer(marker: string) {
  const stay = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); /* ${marker} */`;
  const child = JSON.stringify(`${stay} console.log('ready')`);
  const start = `require('child_process').spawn(process.execPath, ['-e', ${child}], { detached: true, stdio: 'inherit' })`;
  return { command: 'node', args: ['-e', `${stay} ${start}`] };
}

describe.for([...sandboxed, unconfined])('$mechanism', ({ mechanism, available }) => {
  describe.skipIf(!available)('a process', () => {
    test('delivers its last words and its exit code', async () => {
      const { prepare, launch } = await createHarness(mechanism);
      const server = await launch(
        await prepare({ command: 'node', args: ['-e', 'console.error("bad setting"); process.exit(3)'] }),
      );
      expect(await server.exited).toMatchObject({ cause: 'exited', description: 'exited with code 3' });
      expect(await text(server.stderr)).toBe('bad setting\n');
    });

    test('that does not exist is named', async () => {
      const { prepare, launch } = await createHarness(mechanism);
      const prepared = await prepare({ command: 'no-such-program' });
      expect(await launch(prepared).then((server) => text(server.stderr), String)).toContain(
        'no-such-program',
      );
    });

    test('passes 32 MiB each way, and waits for a reader that is not reading', async () => {
      const { prepare, launch } = await createHarness(mechanism);
      const server = await launch(
        await prepare({ command: 'node', args: ['-e', 'process.stdin.pipe(process.stdout)'] }),
      );
      const sent = randomBytes(32 * 1024 * 1024);
      server.stdin.end(sent);
      await once(server.stdout, 'readable');
      await sleep(300);
      expect(server.stdin.writableFinished).toBe(false);
      expect((await buffer(server.stdout)).equals(sent)).toBe(true);
    });

    test('is stopped with its whole tree, however it resists', async () => {
      const { prepare, launch } = await createHarness(mechanism);
      const marker = randomUUID();
      const server = await launch(await prepare(stubbornServer(marker)));
      await once(server.stdout, 'data');
      expect((await processesWith(marker)).length).toBeGreaterThanOrEqual(2);
      await Promise.all([server.stop(), server.stop()]);
      expect(await server.exited).toMatchObject({ cause: 'stopped' });
      await expect.poll(() => processesWith(marker)).toEqual([]);
    });

    test('gets SIGTERM first, also when the gateway closes with a launch under way', async () => {
      const { prepare, launch, sandboxes } = await createHarness(mechanism);
      const marker = randomUUID();
      const code = `process.on('SIGTERM', () => { console.error('saved'); process.exit() }); setInterval(() => {}, 1000); console.log('${marker}')`;
      const prepared = await prepare({ command: 'node', args: ['-e', code] });
      const server = await launch(prepared);
      await once(server.stdout, 'data');
      const late = launch(prepared).catch(String);
      await sandboxes.close();
      expect(await text(server.stderr)).toBe('saved\n');
      expect(await late).toContain('shutting down');
      await expect.poll(() => processesWith(marker)).toEqual([]);
    });

    test('does not outlive a gateway that is killed, whose node lies in a private folder', async () => {
      const { options, home, sandboxes, probe } = await createHarness(mechanism);
      const marker = randomUUID();
      const spec = { ...stubbornServer(marker), ...(mechanism === 'none' && { sandbox: 'none' }) };
      const node = join(home, 'node');
      await copyFile(process.execPath, node);
      const gateway = spawn(
        node,
        ['--import', 'tsx', fileURLToPath(new URL('crashing-gateway.ts', import.meta.url))],
        {
          env: { SCENARIO: JSON.stringify({ options: { ...options, log: undefined }, spec }) },
          stdio: ['ignore', 'pipe', 'inherit'],
        },
      );
      onTestFinished(() => void gateway.kill('SIGKILL'));
      await once(gateway.stdout, 'data');
      expect((await processesWith(marker)).length).toBeGreaterThanOrEqual(2);

      gateway.kill('SIGKILL');
      await once(gateway, 'exit');
      const current = await probe();
      if (mechanism === 'Docker') await sandboxes.reap();
      await expect.poll(() => processesWith(marker)).toEqual([]);
      expect(await current.run(() => 'alive')).toBe('alive');
    });
  });
});

test.skipIf(!unconfined.available)('an unconfined server gets its own variables and few others', async () => {
  const { probe, prepare } = await createHarness('none', { hostEnv: { GATEWAY_SECRET: 'x', TZ: 'UTC' } });
  const env = await (await probe({ env: { TOKEN: 'own' } })).run(() => process.env);
  expect(env).toMatchObject({ TOKEN: 'own', TZ: 'UTC' });
  expect(env).not.toHaveProperty('GATEWAY_SECRET');
  expect((await prepare({ command: 'node' })).confinement).toMatchObject({ kind: 'none', protections: [] });
});

describe.for(sandboxed)('$mechanism', ({ mechanism, available }) => {
  test.skipIf(!available || !root)(
    "a server runs as its writable mount's owner, but never as root",
    async () => {
      const { probe, prepare, folder, sandboxes, options } = await createHarness(mechanism);
      const from = await folder('project');
      const mounts = [{ from, to: '/workspace', write: true }];
      await chown(from, 4321, 4322);
      await (await probe({ mounts })).write('/workspace/note', '');
      expect(await stat(join(from, 'note'))).toMatchObject({ uid: 4321, gid: 4322 });
      expect((await prepare({ command: 'node', mounts })).confinement.warnings.join()).not.toContain(from);

      await chown(from, 0, 0);
      await expect((await probe({ mounts })).write('/workspace/other', '')).rejects.toThrow('EACCES');
      expect((await prepare({ command: 'node', mounts })).confinement.warnings.join()).toContain(
        `chown -R 65532:65532 ${from}`,
      );

      await sandboxes.prepareScratch();
      await (
        await probe({ mounts: [{ from: options.scratchDir, to: '/workspace', write: true }] })
      ).write('/workspace/note', 'ok');
      expect(await readFile(join(options.scratchDir, 'note'), 'utf8')).toBe('ok');
    },
  );
});

describe.for(namespaces)('$mechanism', ({ mechanism, available }) => {
  test.skipIf(!available || !root)('a read-only mount covers the file systems below it', async () => {
    const { probe, folder } = await createHarness(mechanism);
    const from = await folder('project');
    await mkdir(join(from, 'other disk'));
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'mode=777', 'test', join(from, 'other disk')]);
    onTestFinished(() => void execFileSync('umount', ['--lazy', join(from, 'other disk')]));
    const server = await probe({
      mounts: [
        { from, to: '/open', write: true },
        { from, to: '/closed' },
      ],
    });
    await server.write('/open/other disk/note', 'written');
    expect(await server.read('/closed/other disk/note')).toBe('written');
    await expect(server.write('/closed/other disk/note', '')).rejects.toThrow('EROFS');
  });

  test.skipIf(!available)(
    "no mount stands in for the host's programs, or follows a link put there later",
    async () => {
      const { probe, prepare, launch, folder } = await createHarness(mechanism);
      const from = await folder('project');
      for (const to of ['/usr/bin', '/etc', '/etc/ld.so.preload'])
        await expect(probe({ mounts: [{ from, to }] })).rejects.toThrow('comes from the host');

      const prepared = await prepare({ command: 'node', mounts: [{ from, to: '/workspace' }] });
      await rename(from, `${from}-moved`);
      await symlink(await folder('private'), from);
      await expect(launch(prepared)).rejects.toThrow('leads somewhere else');
    },
  );
});
