import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeCertificate, opensslAvailable } from '../sandbox/listeners.js';
import { textOf } from '../support/clients.js';
import { startCluster } from '../support/cluster.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, scratchFolder } from '../support/gateway.js';
import { Wire } from '../support/wire.js';

describe.runIf(opensslAvailable)('two replicas with TLS', () => {
  const received = { '/checkpoints': [], '/notices': [], '/events': [] };
  const receiver = createServer(
    (request, response) =>
      void text(request).then((body) => received[request.url].push(body) && response.end()),
  );
  const usualDispatcher = getGlobalDispatcher();
  let folder;
  let cluster;

  beforeAll(async () => {
    folder = await scratchFolder();
    const { cert } = await makeCertificate(folder);
    setGlobalDispatcher(new Agent({ connect: { ca: cert, servername: 'localhost' } }));
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    const at = (path) => `http://127.0.0.1:${receiver.address().port}${path}`;
    cluster = await startCluster({
      config: {
        publicUrl: 'https://localhost',
        tls: { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') },
        servers: { own: new Fixture().entry(), shared: new Fixture().entry({ instances: 'shared' }) },
        policy: { rules: [...ALLOW_ALL.rules, { id: 'wipes', effect: 'approve', tools: ['wipe'] }] },
        notifications: { chat: { url: at('/notices'), format: 'slack' } },
        audit: {
          checkpoints: { url: at('/checkpoints'), everySeconds: 0.1 },
          sinks: { archive: { type: 'webhook', url: at('/events') } },
        },
      },
    });
  });

  afterAll(async () => {
    await cluster?.dispose();
    setGlobalDispatcher(usualDispatcher);
    receiver.close().closeAllConnections();
    await rm(folder, { recursive: true });
  });

  const call = async ({ url }, token, name) =>
    (await new Wire(`${url}/mcp`, token).modern('tools/call', { name, arguments: {} })).result;

  test('forward calls and lend a shared process to one another', async () => {
    const [first, second] = cluster.replicas;
    const [near, far] = [await first.token('near'), await first.token('far')];
    const counts = [];
    for (const [replica, token, server] of [
      [first, near, 'own'],
      [second, near, 'own'],
      [first, near, 'shared'],
      [second, far, 'shared'],
    ])
      counts.push(JSON.parse(textOf(await call(replica, token, `${server}__whoami`))).calls);
    expect(counts).toEqual([1, 2, 1, 2]);
  });

  test('send each checkpoint, notification and event once, and the survivor takes the schedule over', async () => {
    const latestIsPublished = (replica) =>
      expect
        .poll(
          async () =>
            received['/checkpoints'].at(-1) === (await replica.api('GET', '/audit/status')).checkpoint,
        )
        .toBe(true);
    await latestIsPublished(cluster.replicas[0]);
    const earlier = received['/checkpoints'].length;
    for (const [index, replica] of cluster.replicas.entries()) {
      await call(replica, await replica.token(`asks-${index}`), 'own__wipe');
      await latestIsPublished(replica);
    }
    await expect
      .poll(async () => (await cluster.replicas[0].api('GET', '/audit/status')).sinks[0].behind)
      .toBe(0);
    const events = received['/events']
      .flatMap((batch) => batch.trim().split('\n'))
      .map((line) => JSON.parse(line).position);
    expect(events).toEqual([...events.keys()]);
    const checkpoints = received['/checkpoints'].slice(earlier);
    expect(checkpoints).toEqual([...new Set(checkpoints)]);
    await expect.poll(() => received['/notices']).toHaveLength(2);

    const [{ url }] = await query(cluster.databaseUrl, 'SELECT url FROM replicas ORDER BY started_at, id');
    const survivor = cluster.replicas.find((replica) => replica.url !== url);
    await cluster.replicas.find((replica) => replica.url === url).stop('SIGKILL');
    await survivor.token('afterwards');
    await latestIsPublished(survivor);
  });
});
