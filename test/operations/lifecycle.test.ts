import { readFile, rename, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { textOf } from '../support/clients.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway, withTestDefaults } from '../support/gateway.js';
import { openSession } from '../support/wire.js';

const fixtures = { kept: new Fixture(), changed: new Fixture(), added: new Fixture() };
const CONFIG = {
  servers: { kept: fixtures.kept.entry(), changed: fixtures.changed.entry(), dropped: new Fixture().entry() },
  policy: ALLOW_ALL,
  limits: { callsPerUser: 5, requestMbPerUser: 33, requestMb: 50 },
};
let gateway;

beforeAll(async () => {
  gateway = await startGateway({ config: CONFIG });
});

afterAll(() => gateway?.dispose());

const whoami = async (client, tool) => JSON.parse(textOf(await client.call(tool)));

/** Saves as editors do, and waits for the gateway to say `expected`. */
async function save(content, expected) {
  const seen = gateway.run.stderr.length;
  await writeFile(
    `${gateway.configFile}.next`,
    typeof content === 'string' ? content : stringify(withTestDefaults(content)),
  );
  await rename(`${gateway.configFile}.next`, gateway.configFile);
  await expect.poll(() => gateway.run.stderr.slice(seen)).toContain(expected);
}

test('a changed config file reloads without dropping a session, or a process whose entry is the same', async () => {
  const [all, one] = [
    await gateway.connect('dev'),
    await gateway.connect('dev', { path: '/servers/changed/mcp' }),
  ];
  const before = [await whoami(all, 'kept__whoami'), await whoami(one, 'whoami')];
  const servers = {
    kept: CONFIG.servers.kept,
    changed: fixtures.changed.entry({ env: { NEW: '1' } }),
    added: fixtures.added.entry(),
  };
  const policy = { rules: [...ALLOW_ALL.rules, { id: 'no-echo', effect: 'deny', tools: ['echo'] }] };
  await save(
    {
      ...CONFIG,
      servers,
      policy,
      toolsets: { few: { servers: ['kept'] } },
      sandbox: { mountRoots: ['/srv/reloaded'] },
      allowedOrigins: ['https://app.example.com'],
    },
    'allowedOrigins takes effect at the next start',
  );
  await gateway.settled();

  expect(await whoami(all, 'kept__whoami')).toMatchObject({ pid: before[0].pid, calls: 2 });
  expect((await whoami(one, 'whoami')).pid).not.toBe(before[1].pid);
  expect(textOf(await all.call('added__echo'))).toContain('no-echo');
  expect((await all.listTools()).tools.filter(({ name }) => name.startsWith('dropped'))).toEqual([]);
  expect(all.notifications.map(({ method }) => method)).toContain('notifications/tools/list_changed');
  expect(
    (await whoami(await gateway.connect('dev', { path: '/toolsets/few/mcp' }), 'kept__whoami')).calls,
  ).toBe(3);
  const mounting = { command: 'node', mounts: [{ from: '/usr/share', to: '/share' }] };
  await expect(gateway.api('POST', '/servers', { name: 'mounts', entry: mounting })).rejects.toThrow(
    'lists /srv/reloaded',
  );
  const [{ details }] = (await gateway.api('GET', '/audit/events?action=config.reload')).events;
  expect([details.before, details.after].map((side) => Object.keys(side.servers).sort())).toEqual([
    ['changed', 'dropped', 'kept'],
    ['added', 'changed', 'kept'],
  ]);
});

test('a bad config file leaves the old one in force, whole, and says why', async () => {
  const good = await readFile(gateway.configFile, 'utf8');
  await save(good.replace('effect: deny', 'effect: denny'), 'the old one stays in force');
  await gateway.api('POST', '/servers', { name: 'taken', entry: { url: 'http://127.0.0.1:1/mcp' } });
  await save({ ...CONFIG, servers: { taken: fixtures.added.entry() } }, 'also the name of one made by API');
  expect(textOf(await (await gateway.connect('dev')).call('added__echo'))).toContain('no-echo');
  await gateway.api('DELETE', '/servers/taken');

  await writeFile(gateway.configFile, stringify(withTestDefaults(CONFIG)));
  process.kill(gateway.pid, 'SIGHUP');
  await expect
    .poll(async () => (await gateway.api('GET', '/servers')).map(({ name }) => name))
    .toContain('dropped');
  await gateway.settled();
});

/** A request whose body is announced and never sent. Resolves to the answer, if there is one. */
function announce({ url, token, headers }, bytes) {
  const upload = request(url, {
    method: 'POST',
    headers: {
      ...headers,
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'content-length': bytes,
    },
  });
  upload.on('error', () => {}).write(' ');
  return {
    upload,
    status: new Promise((resolve) =>
      upload.once('response', (answer) => resolve(answer.resume().statusCode)),
    ),
  };
}

test("one user's flood gets quick refusals, on record up to a point, and another user is served", async () => {
  const [flooder, other] = [await openSession(gateway, 'flooder'), await openSession(gateway, 'other')];
  const stop = new AbortController();
  const hanging = Array.from({ length: 5 }, () =>
    flooder.request('tools/call', { name: 'kept__hang' }, stop.signal).catch(() => {}),
  );
  await expect.poll(() => fixtures.kept.callsTo('hang')).toHaveLength(5);
  expect(textOf((await flooder.call('kept__echo')).result)).toContain('You already have 5 calls under way');
  expect(await gateway.calls({ actor: 'flooder', decision: 'denied' })).toMatchObject([
    { reason: 'overloaded' },
  ]);

  const waiting = Array.from({ length: 201 }, () => announce(flooder, 100));
  expect(await Promise.race(waiting.map(({ status }) => status))).toBe(429);
  expect((await other.call('kept__echo')).result.isError).toBeUndefined();
  for (const { upload } of waiting) upload.destroy();
  stop.abort();
  await Promise.all(hanging);
  await fetch(flooder.url, {
    method: 'DELETE',
    headers: { ...flooder.headers, authorization: `Bearer ${flooder.token}` },
  });
});

test('the bodies that are held have a cap for each user and one for all, and an abandoned one frees its room', async () => {
  const [first, second] = [await openSession(gateway, 'first'), await openSession(gateway, 'second')];
  const [a, b] = [announce(first, 30 << 20), announce(first, 30 << 20)];
  expect(await Promise.race([a.status, b.status])).toBe(429);
  const crowded = announce(second, 30 << 20);
  expect(await crowded.status).toBe(503);
  expect((await second.call('kept__echo')).status).toBe(200);
  for (const { upload } of [a, b, crowded]) upload.destroy();
  await expect
    .poll(async () => (await first.call('kept__whoami', { text: 'x'.repeat(25 << 20) })).status)
    .toBe(200);
});

test('SIGTERM refuses new calls, finishes running ones, seals and exits; a session then goes on with the next run', async () => {
  const wire = await openSession(gateway, 'last');
  const subscriber = await openSession(gateway, 'last');
  const [{ uri }] = (await subscriber.request('resources/list')).result.resources;
  await subscriber.request('resources/subscribe', { uri });
  const running = wire.call('kept__work', { steps: 15, everyMs: 100, label: 'finished' });
  await expect.poll(() => fixtures.kept.callsTo('work')).toHaveLength(1);
  const stopped = gateway.stop();
  await expect.poll(async () => (await fetch(`${gateway.url}/readyz`)).status).toBe(503);
  expect(textOf((await wire.call('kept__echo')).result)).toContain('shutting down');
  expect(textOf((await running).result)).toBe('finished');
  expect(await stopped).toBe(0);
  expect(await query(gateway.databaseUrl, 'SELECT FROM audit_pending')).toEqual([]);

  await gateway.start({ config: CONFIG });
  expect((await wire.call('kept__echo')).result.isError).toBeUndefined();
  expect((await subscriber.request('ping')).status).toBe(404);
});
