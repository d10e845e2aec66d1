import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { Fixture, isAlive } from '../support/fixture.js';
import { ALLOW_ALL, gatewayForTest } from '../support/gateway.js';
import { openSession } from '../support/wire.js';

const serving = (servers, limits, settle = true) =>
  gatewayForTest({ config: { servers, limits, policy: ALLOW_ALL }, settle });
const pidOf = async (client, server = 'it') => JSON.parse(textOf(await client.call(`${server}__whoami`))).pid;

async function remote(fixture, intercept) {
  const listening = await fixture.listen(intercept);
  onTestFinished(listening.close);
  return listening;
}

test('the gateway listens and lists while one server hangs and another dies, whose stderr it shows', async () => {
  const [good, hangs, dies] = [
    new Fixture(),
    new Fixture({ script: { silentOn: ['initialize'] } }),
    new Fixture({ script: { dieAtStart: 'API_KEY is missing' } }),
  ];
  const gateway = await serving(
    { good: good.entry(), hangs: hangs.entry({ timeouts: { startSeconds: 600 } }), dies: dies.entry() },
    {},
    false,
  );
  const client = await gateway.connect('user');
  await expect
    .poll(async () => (await client.listTools()).tools.map(({ name }) => name))
    .toContain('good__echo');
  expect((await gateway.server('hangs')).state).toBe('starting');

  await expect
    .poll(() => gateway.server('dies'))
    .toMatchObject({
      state: 'failed',
      error: expect.stringMatching(/exited with code 3.*API_KEY is missing/s),
    });
  expect((await gateway.cli(['server', 'list'])).stderr).toContain('API_KEY is missing');
  expect(textOf(await client.call('dies__echo'))).toContain('could not be started');

  dies.script({});
  await expect.poll(async () => (await gateway.server('dies')).state, { timeout: 60_000 }).toBe('ready');
});

test('after a restart, lists are the same and come from memory, though the server no longer answers', async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry() });
  const before = await (await gateway.connect('user')).listTools();
  await gateway.stop();
  fixture.script({ silentOn: ['initialize'] });
  await gateway.start({ settle: false });
  expect(await (await gateway.connect('user')).listTools()).toEqual(before);
});

test('a process starts on first use, once for many calls, and stops when idle', async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry({ timeouts: { idleSeconds: 2 } }) });
  const client = await gateway.connect('user');
  await client.listTools();
  expect(fixture.livePids()).toEqual([]);

  const startsBefore = fixture.received('(start)').length;
  const pids = await Promise.all(Array.from({ length: 50 }, () => pidOf(client)));
  expect(new Set(pids).size).toBe(1);
  expect(fixture.received('(start)')).toHaveLength(startsBefore + 1);
  await expect.poll(() => fixture.livePids()).toEqual([]);
  expect(await pidOf(client)).not.toBe(pids[0]);
});

test("one server's processes start one at a time", async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry() });
  const clients = await Promise.all(['a', 'b', 'c'].map((user) => gateway.connect(user)));
  const pids = await Promise.all(clients.map((client) => pidOf(client)));
  const steps = fixture
    .received()
    .filter(({ pid, method }) => pids.includes(pid) && /^(\(start\)|tools\/list)$/.test(method));
  expect(steps.map(({ pid }) => pid).filter((pid, index, all) => pid !== all[index - 1])).toHaveLength(3);
});

test('at the cap an idle process makes room, and a busy one never does', async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry() }, { instances: 2 });
  const [a, b, c] = await Promise.all(['a', 'b', 'c'].map((user) => gateway.connect(user)));
  const pids = [await pidOf(a), await pidOf(b), await pidOf(c)];
  expect(fixture.livePids()).toEqual(pids.slice(1));

  const stop = new AbortController();
  for (const client of [b, c]) client.call('it__hang', {}, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => fixture.callsTo('hang')).toHaveLength(2);
  expect(textOf(await a.call('it__echo'))).toContain('too many instances are in use');
  stop.abort();
});

test("sessions are capped at a flooder's cost, and expire with their processes", async () => {
  const fixture = new Fixture();
  const gateway = await serving(
    { it: fixture.entry({ instances: 'per-session' }) },
    { sessions: 3, sessionIdleSeconds: 4 },
  );
  const modest = await openSession(gateway, 'modest');
  const flood = [
    await openSession(gateway, 'flood'),
    await openSession(gateway, 'flood'),
    await openSession(gateway, 'flood'),
  ];
  expect((await flood[0].request('ping')).status).toBe(404);
  expect((await modest.call('it__echo')).status).toBe(200);

  expect(fixture.livePids()).toHaveLength(1);
  await expect.poll(() => fixture.livePids()).toEqual([]);
  expect((await modest.request('ping')).status).toBe(404);
});

test('a call that kills its server is not sent again, and starts are put off for longer each time', async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry() });
  const client = await gateway.connect('user');
  expect(textOf(await client.call('it__crash'))).toMatch(/exited with code 7.*may have run/);
  expect(await gateway.calls()).toMatchObject([{ decision: 'allowed', outcome: 'unknown' }]);
  expect(textOf(await client.call('it__echo'))).toBe('{}');
  expect(fixture.callsTo('crash')).toHaveLength(1);

  let sent = 1;
  await expect
    .poll(async () => (sent++, textOf(await client.call('it__crash'))))
    .toContain('will not be started again for');
  expect(fixture.callsTo('crash')).toHaveLength(sent - 1);
});

test('a subscription survives a restart of its server', async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry() });
  const client = await gateway.connect('user', { path: '/servers/it/mcp' });
  await client.subscribeResource({ uri: 'note://shared' });
  await client.call('crash');
  await expect.poll(() => fixture.received('resources/subscribe')).toHaveLength(2);
  await client.unsubscribeResource({ uri: 'note://shared' });
  await expect.poll(() => fixture.received('resources/unsubscribe')).toHaveLength(1);
});

test('a lost remote session is replaced before the call is sent, and an idle one is ended', async () => {
  const fixture = new Fixture();
  const { url, sessions, requests } = await remote(fixture);
  const gateway = await serving({ it: { url, timeouts: { idleSeconds: 3 } } });
  const client = await gateway.connect('user');
  await client.call('it__echo');
  sessions.clear();
  await sleep(100);
  expect(textOf(await client.call('it__append'))).toContain('appended');
  expect(requests.filter(({ message }) => message.params?.name === 'append')).toHaveLength(1);

  expect(sessions.size).toBe(1);
  await expect.poll(() => sessions.size).toBe(0);
});

test.each([
  ['drops the connection', (response) => response.destroy(), 'may have run'],
  ['answers 500', (response) => response.writeHead(500).end('oops'), 'HTTP 500'],
  ['answers 404', (response) => response.writeHead(404).end(), 'did not run'],
  [
    'wants a login',
    (response) => response.writeHead(401, { 'www-authenticate': 'Bearer' }).end(),
    'HTTP 401',
  ],
  ['redirects', (response) => response.writeHead(307, { location: '/elsewhere' }).end(), 'HTTP 307'],
])(
  'a call to a remote server that %s fails, is not sent again, and the next one works',
  async (_what, misbehave, cause) => {
    const isWipe = ({ message }) => message.params?.name === 'wipe';
    const { url, requests } = await remote(
      new Fixture(),
      (request) => isWipe(request) && misbehave(request.response),
    );
    const client = await (await serving({ it: { url } })).connect('user');
    expect(await client.call('it__wipe')).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(cause) }],
    });
    expect(textOf(await client.call('it__echo'))).toBe('{}');
    expect(requests.filter(isWipe)).toHaveLength(1);
  },
);

test('an answer that a remote server holds back is fetched by polling, not by calling again', async () => {
  let id;
  const { url, requests } = await remote(new Fixture(), ({ message, headers, response }) => {
    const stream = (body) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(body);
    if (message.params?.name === 'wipe')
      return (id = message.id) && stream('id: e1\r\nretry: 100\r\ndata:\r\n\r\n');
    const answer = JSON.stringify({
      jsonrpc: '2.0',
      id,
      result: { content: [{ type: 'text', text: 'later' }] },
    });
    return headers['last-event-id'] === 'e1' && stream(`data: ${answer}\n\n`);
  });
  const client = await (await serving({ it: { url } })).connect('user');
  expect(textOf(await client.call('it__wipe'))).toBe('later');
  expect(requests.filter(({ message }) => message.params?.name === 'wipe')).toHaveLength(1);
});

test('stopping kills the whole process tree, though it ignores the request', async () => {
  const gateway = await serving({ it: new Fixture().entry() });
  const pids = JSON.parse(textOf(await (await gateway.connect('user')).call('it__entrench')));
  expect(pids.filter(isAlive)).toHaveLength(2);
  expect(await gateway.stop()).toBe(0);
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});

test('progress extends a deadline up to the ceiling, and a slow answer gets keep-alives', async () => {
  const fixture = new Fixture();
  const gateway = await serving(
    { it: fixture.entry({ timeouts: { callSeconds: 2, callCeilingSeconds: 6 } }) },
    { keepAliveSeconds: 0.3 },
  );
  const wire = await openSession(gateway, 'user');
  const work = (steps) =>
    wire.request('tools/call', {
      name: 'it__work',
      arguments: { steps, everyMs: 250, label: 'done' },
      _meta: { progressToken: steps },
    });
  const [silent, extended, endless] = await Promise.all([wire.call('it__hang'), work(12), work(1000)]);

  expect(textOf(silent.result)).toContain('did not answer within 2 s');
  expect(silent.text).toContain(': keep-alive');
  expect(textOf(extended.result)).toBe('done');
  expect(textOf(endless.result)).toContain('did not finish within 6 s');
  await expect.poll(() => fixture.received('notifications/cancelled')).toHaveLength(2);
});

test('a legacy client that drops its response has not cancelled, and a shutdown lets a running call finish', async () => {
  const fixture = new Fixture();
  const gateway = await serving({ it: fixture.entry() });
  const wire = await openSession(gateway, 'user');
  const drop = new AbortController();
  const params = { name: 'it__work', arguments: { steps: 1, everyMs: 2000, label: 'done' } };
  const [dropped, kept] = [
    wire.request('tools/call', params, drop.signal).catch(() => {}),
    wire.request('tools/call', params),
  ];
  await expect.poll(() => fixture.callsTo('work')).toHaveLength(2);
  drop.abort();
  await Promise.all([dropped, gateway.stop()]);
  expect(textOf((await kept).result)).toBe('done');
  await gateway.start();
  expect(await gateway.calls()).toMatchObject([{ outcome: 'ok' }, { outcome: 'ok' }]);
});
