import { randomUUID } from 'node:crypto';
import { readdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createHarness, type Mechanism, processesWith } from './harness.js';
import { tcpListener, webListener } from './listeners.js';

/** What every sandbox promises. Each blocked case stands beside a granted one, to show that the probe works. */
export function isolationSuite(mechanism: Mechanism) {
  test('a server reads its mounts and no file outside them', async () => {
    const { probe, folder, options } = await createHarness(mechanism);
    const outside = await folder('outside', { note: 'private' });
    const granted = await folder('granted', { note: 'shared' });
    await symlink(join(outside, 'note'), join(granted, 'link'));
    const server = await probe({ mounts: [{ from: granted, to: '/workspace' }] });

    expect(await server.read('/workspace/note')).toBe('shared');
    for (const path of [
      join(outside, 'note'),
      '/workspace/link',
      '/workspace/../outside/note',
      options.dataDir,
    ])
      await expect(server.read(path)).rejects.toThrow('ENOENT');
    await expect(server.read(`/proc/1/root${outside}/note`)).rejects.toThrow(/ENOENT|EACCES/);
  });

  test('a server writes only to its scratch space and to mounts granted for writing', async () => {
    const { probe, folder } = await createHarness(mechanism);
    const writable = await folder('a "name", with $(signs): and spaces');
    const [readOnly, nested] = [await folder('read-only', { note: 'kept' }), await folder('nested')];
    await folder('a "name", with $(signs): and spaces/inner');
    const server = await probe({
      mounts: [
        { from: nested, to: '/work space/inner' },
        { from: writable, to: '/work space', write: true },
        { from: readOnly, to: '/reference' },
      ],
      limits: { scratchMb: 1 },
    });

    await server.write('/work space/note', 'written');
    expect(await readFile(join(writable, 'note'), 'utf8')).toBe('written');
    for (const path of [
      '/reference/note',
      '/work space/inner/note',
      '/note',
      '/usr/bin/note',
      '/gatehouse/support/note',
    ])
      await expect(server.write(path, 'changed')).rejects.toThrow('EROFS');
    expect(await readFile(join(readOnly, 'note'), 'utf8')).toBe('kept');
    expect(await readdir(nested)).toEqual([]);

    await server.write('/tmp/small', 'x'.repeat(500_000));
    await expect(server.write('/tmp/large', 'x'.repeat(1_000_000))).rejects.toThrow('ENOSPC');
  });

  test("a server has its own variables, none of the gateway's, and no privileges", async () => {
    const [own, gateways] = [`own ${randomUUID()}\n$(two) "lines"`, `gateway-${randomUUID()}`];
    vi.stubEnv('GATEWAY_SECRET', gateways);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { probe, prepare } = await createHarness(mechanism, { hostEnv: { GATEWAY_SECRET: gateways } });
    const server = await probe({ env: { TOKEN: own } });

    expect(await server.run(() => process.env.TOKEN)).toBe(own);
    const visible = await server.run(everyEnvironment);
    expect(visible).toContain(own);
    expect(visible).not.toContain(gateways);
    expect(await processesWith(own.slice(0, 40))).toEqual([]);

    const status = await server.read('/proc/self/status');
    expect(status).toMatch(/^Uid:\s+[1-9]/m);
    for (const set of ['Inh', 'Prm', 'Eff', 'Amb'])
      expect(status).toMatch(new RegExp(`^Cap${set}:\\s+0+$`, 'm'));
    expect(status).toMatch(/^NoNewPrivs:\s+1$/m);
    expect(await server.run(() => require('node:os').userInfo().username)).toBe('sandbox');

    const { confinement } = await prepare({ command: 'node' });
    expect(confinement.mechanism).toContain(mechanism);
    expect(confinement.protections.includes('memory-limit')).toBe(mechanism === 'Docker');
    expect(confinement.protections.includes('seccomp')).toBe(mechanism === 'Docker');
  });

  test("a server sees nothing of another server's files, secrets or listeners", async () => {
    const { probe, folder } = await createHarness(mechanism);
    const [secret, theirs] = [randomUUID(), await folder('theirs', { note: 'theirs' })];
    const [owner, other] = await Promise.all([
      probe({ env: { TOKEN: secret }, mounts: [{ from: theirs, to: '/workspace' }] }, 'owner'),
      probe({}, 'other'),
    ]);
    await owner.write('/tmp/note', 'scratch');
    const port = await owner.run(async (): Promise<number> => {
      const listener = require('node:http').createServer((_: never, response: { end(text: string): void }) =>
        response.end('own'),
      );
      await require('node:events').once(listener.listen(0, '127.0.0.1'), 'listening');
      return listener.address().port;
    });

    expect([await owner.read('/workspace/note'), await owner.read('/tmp/note')]).toEqual([
      'theirs',
      'scratch',
    ]);
    for (const path of ['/workspace/note', '/tmp/note', join(theirs, 'note')])
      await expect(other.read(path)).rejects.toThrow('ENOENT');
    expect(await owner.run(everyEnvironment)).toContain(secret);
    expect(await other.run(everyEnvironment)).not.toContain(secret);
    expect(await owner.fetch(`http://127.0.0.1:${port}/`)).toBe('200 own');
    await expect(other.fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow('Gatehouse blocked');
  });

  test('a server reaches a listed listener, and an unlisted one neither directly nor by a redirect', async () => {
    const { probe, attempts } = await createHarness(mechanism);
    const unlisted = await webListener();
    const listed = await webListener(({ url }, response) => {
      if (url === '/') response.end('listed');
      else response.writeHead(302, { location: url === '/away' ? unlisted.url : '/' }).end();
    });
    const server = await probe({ egress: [listed.address] });

    expect(await server.fetch(listed.url)).toBe('200 listed');
    expect(await server.fetch(`${listed.url}back`)).toBe('200 listed');
    await expect(server.fetch(unlisted.url)).rejects.toThrow("not in this server's egress list");
    await expect(server.fetch(`${listed.url}away`)).rejects.toThrow("not in this server's egress list");
    expect(await server.exchangeUnaided('127.0.0.1', unlisted.port, '')).toBe('ECONNREFUSED');
    expect(await server.run(() => Object.keys(require('node:os').networkInterfaces()))).toEqual(['lo']);

    expect(unlisted.sockets).toEqual([]);
    expect(attempts.slice(0, 2)).toEqual([
      { serverId: 'server-1', host: '127.0.0.1', port: listed.port, allowed: true, count: 1 },
      {
        serverId: 'server-1',
        host: '127.0.0.1',
        port: unlisted.port,
        allowed: false,
        reason: 'not-listed',
        count: 1,
      },
    ]);
  });

  test("no grant reaches the gateway's own port", async () => {
    const [gateway, neighbour] = [await tcpListener(), await tcpListener()];
    const { probe, attempts } = await createHarness(mechanism, { gatewayPort: () => gateway.port });
    const server = await probe({ egress: ['127.0.0.0/8', gateway.address, 'gateway.localhost'] });

    expect(await server.exchange('127.0.0.1', neighbour.port, 'ping')).toBe('ready ping');
    for (const host of ['127.0.0.1', 'localhost', 'gateway.localhost', '::ffff:127.0.0.1', '0x7f.1'])
      await expect(server.exchange(host, gateway.port, 'ping')).rejects.toThrow('the gateway itself');
    expect(await server.exchangeUnaided('127.0.0.1', gateway.port, '')).not.toContain('ready');

    expect(gateway.sockets).toEqual([]);
    expect(attempts).toContainEqual(
      expect.objectContaining({ port: gateway.port, reason: 'gateway-address' }),
    );
  });

  test('plain TCP works by name for a client that knows no proxy, as soon as it is granted', async () => {
    const { probe, attempts } = await createHarness(mechanism);
    const database = await tcpListener();
    const egress: string[] = [];
    const server = await probe({ egress });
    const query = (host: string, port = database.port) => server.exchangeUnaided(host, port, '');

    await query('db.corp.localhost', 443);
    expect(attempts.at(-1)).toMatchObject({ host: 'db.corp.localhost', port: 443, reason: 'not-listed' });

    egress.push(`*.corp.localhost:${database.port}`);
    expect(await query('db.corp.localhost')).not.toContain('ready');
    expect(attempts.at(-1)).toMatchObject({ reason: 'private-address', address: '127.0.0.1' });
    expect(database.sockets).toEqual([]);

    egress.push(database.address);
    expect(await server.exchangeUnaided('db.corp.localhost', database.port, 'ping')).toBe('ready ping');
    await expect.poll(() => query('127.0.0.1')).toBe('ready ');
  });
}

/** Runs in the sandbox: the variables of every process that it can see. */
function everyEnvironment(): string {
  const fs = require('node:fs');
  const read = (id: string) => {
    try {
      return fs.readFileSync(`/proc/${id}/environ`, 'utf8');
    } catch {
      return '';
    }
  };
  return fs.readdirSync('/proc').map(read).join();
}
