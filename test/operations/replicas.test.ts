import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { OAuthClient, ping, signedIn } from '../sign-in/support.js';
import { ACCEPT, textOf, whoami } from '../support/clients.js';
import { startCluster } from '../support/cluster.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { until } from '../support/gateway.js';
import { Wire } from '../support/wire.js';
import { scrape } from '../telemetry/support.js';

const fixtures = { own: new Fixture(), shared: new Fixture(), modern: new Fixture({ era: 'modern' }) };
const RULES = [
  { id: 'everyone', effect: 'allow' },
  { id: 'wipes', effect: 'confirm', tools: ['wipe'] },
];
let cluster;
let first;
let second;

const setPolicy = (replica, ...rules) =>
  replica.api('PUT', '/policy', { text: JSON.stringify({ rules: [...RULES, ...rules] }) });
const wireTo = ({ url }, token) => new Wire(`${url}/mcp`, token);
const callAt = async (replica, token, name, args = {}) =>
  (await wireTo(replica, token).modern('tools/call', { name, arguments: args })).result;

beforeAll(async () => {
  const servers = {
    own: fixtures.own.entry(),
    shared: fixtures.shared.entry({ instances: 'shared' }),
    modern: fixtures.modern.entry({ instances: 'shared' }),
  };
  cluster = await startCluster({ config: { servers } });
  [first, second] = cluster.replicas;
  await setPolicy(first);
});

afterAll(() => cluster?.dispose());

test('replicas that start at once migrate once, and agree on one policy', async () => {
  const migrations = await query(cluster.databaseUrl, 'SELECT migration_name FROM _prisma_migrations');
  expect(new Set(migrations.map(({ migration_name: name }) => name)).size).toBe(migrations.length);
  expect((await second.api('GET', '/policy/versions')).map(({ version }) => version)).toEqual([2, 1]);
});

test.each(['v1', 'v1-sse', 'modern'])(
  'behind round robin, a %s client keeps its process, answers questions and confirms',
  async (kind) => {
    const client = await cluster.connect(await second.token(`roams-${kind}`), {
      kind,
      elicit: () => ({ ...ACCEPT, content: { word: kind } }),
    });
    const counts = [];
    for (const _call of [1, 2, 3]) counts.push((await whoami(client, 'own')).calls);
    expect(counts).toEqual([1, 2, 3]);
    for (const label of [`${kind} 1`, `${kind} 2`]) {
      expect(JSON.parse(textOf(await client.call('own__ask', { label }))).content.word).toBe(kind);
      await client.ping().catch(() => {});
      expect(
        fixtures.own.callsTo('ask').filter(({ params }) => params.arguments.label === label),
      ).toHaveLength(1);
    }
    expect((await client.call('own__wipe', { kind })).isError).toBeUndefined();
  },
);

test('a session that was opened on one replica works, and is ended, on the other', async () => {
  const here = wireTo(first, await first.token('session'));
  await here.initialize();
  const there = Object.assign(wireTo(second, here.token), { headers: here.headers });
  expect((await there.call('own__echo')).result.isError).toBeUndefined();
  await fetch(there.url, {
    method: 'DELETE',
    headers: { ...here.headers, authorization: `Bearer ${here.token}` },
  });
  expect((await here.request('ping')).status).toBe(404);
});

test('a body that is forwarded is never read as a request of its own', async () => {
  const token = await cluster.userAt(0, 'deletes');
  const { id } = await first.api('POST', '/tokens', { user: 'deletes' });
  const head = `host: ${new URL(first.url).host}\r\nauthorization: Bearer ${cluster.adminToken}`;
  await fetch(`${second.url}/mcp`, {
    method: 'DELETE',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: `DELETE /api/v1/tokens/${id} HTTP/1.1\r\n${head}\r\n\r\n`,
  });
  expect((await wireTo(second, token).modern('tools/list')).status).toBe(200);
  expect(await first.api('GET', '/tokens?user=deletes')).toHaveLength(2);
});

test('behind round robin a client signs in and refreshes, and a reused refresh token ends its grant on both', async () => {
  const jar = Object.assign(await signedIn(first, 'signs-in'), { base: cluster.url });
  const client = await OAuthClient.register(cluster);
  const statuses = ({ access_token: token }) =>
    Promise.all(cluster.replicas.map(async (replica) => (await ping(replica, token)).status));
  const spent = await client.signIn(jar);
  const fresh = await client.refresh(spent);
  expect(await statuses(fresh)).toEqual([200, 200]);
  expect((await client.refresh(spent)).error).toBe('invalid_grant');
  await expect.poll(() => statuses(fresh)).toEqual([401, 401]);
});

test('a shared server has one process, whose progress, questions, updates and large numbers cross replicas', async () => {
  const [near, far] = [await cluster.userAt(0, 'near'), await cluster.userAt(1, 'far')];
  const clients = [
    await cluster.connect(near),
    await cluster.connect(far, { elicit: () => ({ ...ACCEPT, content: { word: 'far' } }) }),
  ];
  for (const server of ['shared', 'modern']) {
    const seen = [];
    for (const client of [...clients, ...clients]) seen.push(await whoami(client, server));
    expect(seen.map(({ calls }) => calls)).toEqual([1, 2, 3, 4]);
    expect(new Set(seen.map(({ pid }) => pid)).size).toBe(1);
  }

  const steps = [];
  await clients[1].call('shared__work', { steps: 3 }, { onprogress: ({ progress }) => steps.push(progress) });
  expect(steps).toEqual([1, 2, 3]);
  expect(JSON.parse(textOf(await clients[1].call('modern__ask'))).content.word).toBe('far');
  expect((await second.calls({ actor: 'far', tool: 'ask' })).map(({ rounds }) => rounds)).toEqual([2]);

  const wire = wireTo(second, far);
  await wire.initialize();
  await wire.post(
    '{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"shared__echo","arguments":{"n":9007199254740993}}}',
  );
  expect(fixtures.shared.callsTo('echo').at(-1).raw).toContain('9007199254740993');

  const [{ uri }] = (await clients[1].listResources()).resources.filter((each) =>
    each.uri.startsWith('gatehouse://shared/'),
  );
  await clients[1].subscribeResource({ uri });
  await clients[0].call('shared__touch', { uri: uri.slice('gatehouse://shared/'.length) });
  await expect.poll(() => clients[1].notifications.map(({ params }) => params?.uri)).toContain(uri);

  const stop = new AbortController();
  const hanging = clients[1].call('shared__hang', {}, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => fixtures.shared.callsTo('hang')).toHaveLength(1);
  stop.abort();
  await hanging;
  await expect.poll(() => fixtures.shared.received('notifications/cancelled')).toHaveLength(1);
});

test('a new policy and a revocation reach the other replica, and its open streams', async () => {
  const { id, token } = await first.api('POST', '/tokens', { user: 'revoked' });
  expect((await callAt(second, token, 'own__echo')).isError).toBeUndefined();
  await setPolicy(first, { id: 'no-echo', effect: 'deny', tools: ['echo'] });
  await expect.poll(async () => textOf(await callAt(second, token, 'own__echo'))).toContain('no-echo');
  await setPolicy(second);

  const stream = await fetch(`${second.url}/sse`, {
    headers: { authorization: `Bearer ${token}`, accept: 'text/event-stream' },
  });
  await first.api('DELETE', `/tokens/${id}`);
  await stream.text();
  expect((await wireTo(second, token).modern('tools/list')).status).toBe(401);
});

test('a call that waits on one replica is granted on the other', async () => {
  const client = await cluster.connect(await cluster.userAt(0, 'waits'), {
    elicit: () => new Promise(() => {}),
  });
  const waiting = client.call('own__wipe', { who: 'waits' });
  await expect.poll(() => second.api('GET', '/approvals')).toHaveLength(1);
  const [{ id }] = await second.api('GET', '/approvals');
  const env = { GATEHOUSE_TOKEN: await second.token('waits', { kind: 'api' }) };
  expect((await second.cli(['approval', 'grant', id], { env })).code).toBe(0);
  expect((await waiting).isError).toBeUndefined();
});

test('a server, its secret and an accepted change, all made on one replica, are served by the other', async () => {
  const fixture = new Fixture();
  const remote = await fixture.listen();
  const token = await cluster.userAt(1, 'follows');
  const listed = async () =>
    (await wireTo(second, token).modern('tools/list')).result.tools.map(({ name }) => name);
  await first.api('PUT', '/secrets/key', { value: 'first-secret-value' });
  await first.api('POST', '/servers', {
    name: 'added',
    entry: { url: remote.url, headers: { 'x-key': '${secret:key}' } },
  });
  await expect.poll(listed).toContain('added__echo');

  await first.api('PUT', '/secrets/key', { value: 'second-secret-value' });
  await expect
    .poll(() =>
      callAt(second, token, 'added__echo').then(
        () => remote.requests.findLast(({ message }) => message.method === 'tools/call').headers['x-key'],
      ),
    )
    .toBe('second-secret-value');

  fixture.script({ tools: [{ name: 'later', inputSchema: { type: 'object' } }] });
  await first.api('POST', '/servers/added/restart');
  await expect.poll(() => first.api('GET', '/alerts')).toMatchObject([{ tool: 'later' }]);
  expect(await listed()).not.toContain('added__later');
  await first.api('POST', `/alerts/${(await first.api('GET', '/alerts'))[0].id}/accept`);
  await expect.poll(listed).toContain('added__later');

  await first.api('DELETE', '/servers/added');
  await expect.poll(listed).not.toContain('added__echo');
  remote.close();
});

test("a user's rate limit is exact, and a server's counts the calls of every replica", async () => {
  const tokens = [await cluster.userAt(0, 'left'), await cluster.userAt(1, 'right')];
  const limit = { effect: 'limit', seconds: 600 };
  await setPolicy(
    first,
    { ...limit, id: 'each', tools: ['echo'], calls: 5 },
    { ...limit, id: 'all', tools: ['whoami'], calls: 4, per: ['server'] },
  );
  await second.api('GET', '/policy');
  const burst = await Promise.all(
    Array.from({ length: 20 }, (_, n) => callAt(cluster.replicas[n % 2], tokens[0], 'own__echo')),
  );
  expect(burst.filter(({ isError }) => !isError)).toHaveLength(5);

  for (const _call of [1, 2, 3, 4]) await callAt(first, tokens[0], 'own__whoami');
  const ranOnSecond = [];
  await expect
    .poll(
      async () =>
        ranOnSecond.push(await callAt(second, tokens[1], 'own__whoami')) && textOf(ranOnSecond.at(-1)),
      { interval: 500 },
    )
    .toContain('rate limit');
  expect(ranOnSecond.length).toBeLessThan(5);
});

test('without a passport, nobody is taken for a replica', async () => {
  const token = await cluster.userAt(0, 'pretends');
  const headers = { 'gatehouse-replica': `${Date.now()}.${'A'.repeat(43)}` };
  expect((await wireTo(first, token).modern('tools/list', {}, { headers })).status).toBe(421);

  const { id } = await first.server('shared');
  const [response, socket] = await once(
    request(first.url, { method: 'CONNECT', path: id, headers }).end(),
    'connect',
  );
  socket.destroy();
  expect(response.statusCode).toBe(421);
});

test('there is one log, and it verifies on either replica', async () => {
  const statuses = await Promise.all(
    cluster.replicas.map((replica) => replica.api('POST', '/audit/verify', {})),
  );
  expect(statuses).toMatchObject([{ ok: true, key: statuses[1].key }, { ok: true }]);
  expect(await second.calls({ actor: 'left', tool: 'whoami' })).toHaveLength(4);
});

const SILENCES = {
  'a cut link': [() => cluster.cables[1].cut(), () => cluster.cables[1].heal()],
  'a freeze': [() => process.kill(second.pid, 'SIGSTOP'), () => process.kill(second.pid, 'SIGCONT')],
};

test.each(Object.keys(SILENCES))(
  'a replica that returns from %s is counted at once, so its new tokens work on the other',
  async (cause) => {
    const [begin, end] = SILENCES[cause];
    const counted = async () => (await scrape(first)).sum('gatehouse_replicas');
    begin();
    await until('it to be given up', async () => (await counted()) === 1).finally(end);
    await until('its return', async () => (await fetch(`${second.url}/readyz`)).ok);
    const token = await second.token(cause.replaceAll(' ', '-'));
    expect([(await wireTo(first, token).modern('tools/list')).status, await counted()]).toEqual([200, 2]);
  },
);
