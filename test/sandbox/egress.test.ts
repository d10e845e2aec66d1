import { createHash, randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { pythonAvailable, pythonRunnerImage } from '../support/python.js';
import { createHarness, findMechanisms } from './harness.js';
import { makeCertificate, opensslAvailable, tcpListener, webListener } from './listeners.js';
import { Probe } from './probe.js';

const [docker, bubblewrap] = await findMechanisms();

// The two namespace mechanisms share all of this code, and the isolation suite covers both.
describe.for([docker, bubblewrap])('$mechanism', ({ mechanism, available }) => {
  test.skipIf(!available || !opensslAvailable)(
    "Node's fetch does HTTPS end to end, and checks the certificate",
    async () => {
      const { probe, folder, home } = await createHarness(mechanism);
      const certificate = await makeCertificate(home);
      const site = await webListener(undefined, certificate);
      const server = await probe({
        egress: [`localhost:${site.port}`],
        env: { NODE_EXTRA_CA_CERTS: '/trust/ca.pem' },
        mounts: [{ from: await folder('trust', { 'ca.pem': certificate.cert }), to: '/trust' }],
      });
      expect(await server.fetch(site.url)).toBe('200 hello');
      await expect(server.fetch(`https://${site.address}/`)).rejects.toThrow('does not match');
    },
  );

  test.skipIf(!available || !opensslAvailable || !pythonAvailable)(
    "Python's clients work unmodified",
    async () => {
      const python = mechanism === 'Docker' ? await pythonRunnerImage() : undefined;
      const { prepare, launch, folder, home, attempts } = await createHarness(mechanism, {
        settings: { images: { python } },
      });
      const certificate = await makeCertificate(home);
      const [plain, secure] = [await webListener(), await webListener(undefined, certificate)];
      const [database, unlisted] = [await tcpListener(), await webListener()];
      const source = `
import json, socket, sys, urllib.request
for line in sys.stdin:
    try: print(json.dumps({"value": eval(json.loads(line)).decode()}), flush=True)
    except Exception as error: print(json.dumps({"error": str(error)}), flush=True)`;
      const mounts = [{ from: await folder('trust', { 'ca.pem': certificate.cert }), to: '/trust' }];
      const server = new Probe(
        await launch(await prepare({ command: 'python3', args: ['-c', source], mounts }), {
          egress: [plain.address, secure.address, database.address, `db.localhost:${database.port}`],
          env: { SSL_CERT_FILE: '/trust/ca.pem' },
        }),
      );
      const get = (url: string) => server.evaluate(`urllib.request.urlopen("${url}").read()`);

      expect([await get(plain.url), await get(secure.url)]).toEqual(['hello', 'hello']);
      expect(
        await server.evaluate(`socket.create_connection(("db.localhost", ${database.port})).recv(6)`),
      ).toBe('ready ');
      await expect(get(unlisted.url)).rejects.toThrow('403');
      expect(unlisted.sockets).toEqual([]);
      expect(attempts.at(-1)).toMatchObject({ port: unlisted.port, allowed: false });
    },
  );

  test.skipIf(!available)(
    'large and parallel transfers arrive whole, and leave no connection open',
    async () => {
      const { probe } = await createHarness(mechanism);
      const body = randomBytes(16 * 1024 * 1024);
      const site = await webListener((request, response) => {
        response.setHeader('connection', 'close');
        if (request.url === '/large') response.end(body);
        else request.pipe(response);
      });
      const server = await probe({ egress: [site.address] });
      const digest = await server.run(async (url): Promise<string> => {
        const bytes = await (await fetch(`${url}large`)).arrayBuffer();
        return require('node:crypto').createHash('sha256').update(Buffer.from(bytes)).digest('hex');
      }, site.url);
      expect(digest).toBe(createHash('sha256').update(body).digest('hex'));

      // More in all than may be open at once.
      const texts = Array.from({ length: 100 }, (_, index) => `request ${index}`);
      for (let round = 0; round < 6; round += 1) {
        const echoed = await server.run(
          (url, all) =>
            Promise.all(all.map(async (text) => (await fetch(url, { method: 'POST', body: text })).text())),
          site.url,
          texts,
        );
        expect(echoed).toEqual(texts);
      }
      await expect.poll(() => site.sockets.filter((socket) => !socket.destroyed)).toEqual([]);
    },
  );

  test.skipIf(!available)('a flood from a server with no grants is counted, not listed', async () => {
    const { probe, attempts, sandboxes } = await createHarness(mechanism);
    const server = await probe();
    await server.run(async () => {
      for (let index = 0; index < 600; index += 1) await fetch('http://unlisted.localhost/').catch(() => {});
    });
    await sandboxes.close();
    expect(attempts[0]).toMatchObject({
      host: 'unlisted.localhost',
      port: 80,
      reason: 'not-listed',
      count: 1,
    });
    expect(attempts.reduce((sum, { count }) => sum + count, 0)).toBe(600);
    expect(attempts.length).toBeLessThan(60);
  });
});
