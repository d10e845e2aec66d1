import { afterAll, beforeAll, expect, test } from 'vitest';
import { textOf, whoami } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { openSession, Wire } from '../support/wire.js';

const fixtures = {
  own: new Fixture(),
  shared: new Fixture(),
  fresh: new Fixture(),
  modern: new Fixture({ era: 'modern' }),
};
let gateway;

beforeAll(async () => {
  const servers = {
    own: fixtures.own.entry(),
    shared: fixtures.shared.entry({ instances: 'shared' }),
    fresh: fixtures.fresh.entry({ instances: 'per-session' }),
    modern: fixtures.modern.entry({ instances: 'shared' }),
  };
  gateway = await startGateway({ config: { servers, policy: ALLOW_ALL } });
});

afterAll(() => gateway?.dispose());

/** A client that notes what it is asked, and answers with its own name. */
async function asking(user, name = user) {
  const asked = [];
  const client = await gateway.connect(user, {
    elicit: ({ message }) => asked.push(message) && { action: 'accept', content: { word: name } },
  });
  return Object.assign(client, { asked });
}

test('instances are per user, shared or per session, and keep their state between calls', async () => {
  const clients = [
    await gateway.connect('first'),
    await gateway.connect('first'),
    await gateway.connect('second'),
  ];
  const countsOf = async (server) => {
    const counts = [];
    for (const client of [...clients, clients[0]]) counts.push((await whoami(client, server)).calls);
    return counts;
  };
  expect(await countsOf('own')).toEqual([1, 2, 1, 3]);
  expect(await countsOf('shared')).toEqual([1, 2, 3, 4]);
  expect(await countsOf('fresh')).toEqual([1, 1, 1, 2]);

  const { pid } = await whoami(clients[2], 'fresh');
  await clients[2].transport.terminateSession();
  await expect.poll(() => fixtures.fresh.livePids()).not.toContain(pid);
});

test('two users with the same request id and progress token on one process each get their own', async () => {
  const wires = [await openSession(gateway, 'left'), await openSession(gateway, 'right')];
  const replies = await Promise.all(
    wires.map((wire, index) => {
      const params = {
        name: 'shared__work',
        arguments: { label: `user ${index}`, steps: 5 },
        _meta: { progressToken: 'same' },
      };
      return wire.post({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    }),
  );
  for (const [index, { messages, id, result, text }] of replies.entries()) {
    expect({ id, label: textOf(result) }).toEqual({ id: 1, label: `user ${index}` });
    const progress = messages.filter(({ method }) => method === 'notifications/progress');
    expect(progress.map(({ params }) => [params.progressToken, params.progress])).toEqual(
      [1, 2, 3, 4, 5].map((step) => ['same', step]),
    );
    expect(text).not.toContain(`user ${1 - index}`);
  }
  const sent = fixtures.shared.callsTo('work');
  expect(new Set(sent.map(({ id }) => id)).size).toBe(2);
  expect(new Set(sent.map(({ params }) => params._meta.progressToken)).size).toBe(2);
});

test("logs reach the caller, and not the same user's other session or another user", async () => {
  const clients = [
    await gateway.connect('logs'),
    await gateway.connect('logs'),
    await gateway.connect('bystander'),
  ];
  for (const client of clients) await client.call('own__echo');
  await clients[0].call('own__work', { steps: 1 });
  for (const client of clients) await client.ping();
  expect(
    clients.map(
      ({ notifications }) => notifications.filter(({ method }) => method === 'notifications/message').length,
    ),
  ).toEqual([2, 0, 0]);
});

test.each(['own', 'modern'])(
  'questions asked at once through the %s server reach the right people',
  async (server) => {
    const people = [await asking('north'), await asking('south')];
    const replies = await Promise.all(
      people.map((client, index) => client.call(`${server}__ask`, { label: `for ${index}`, afterMs: 200 })),
    );
    expect(people.map(({ asked }) => asked)).toEqual([[`[${server}] for 0`], [`[${server}] for 1`]]);
    expect(replies.map((reply) => JSON.parse(textOf(reply)).content.word)).toEqual(['north', 'south']);
  },
);

test("a question goes to the session that asked, while the same user's other session has a call running", async () => {
  const [busy, curious] = [await asking('both', 'busy'), await asking('both', 'curious')];
  const stop = new AbortController();
  const hanging = busy.call('own__hang', {}, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => fixtures.own.callsTo('hang')).toHaveLength(1);
  expect(JSON.parse(textOf(await curious.call('own__ask'))).content.word).toBe('curious');
  expect(busy.asked).toEqual([]);
  stop.abort();
  await hanging;
});

test("on a shared legacy process, a late log or question about one user's call reaches no other user", async () => {
  const [one, other] = [await asking('one'), await asking('other')];
  await gateway.api('POST', '/servers/shared/restart');
  expect(JSON.parse(textOf(await one.call('shared__ask'))).content.word).toBe('one');

  await one.call('shared__brood', { label: 'private to one' });
  const { error } = JSON.parse(textOf(await other.call('shared__speak')));
  expect(error.message).toContain('cannot tell which caller');
  expect([one.asked.length, other.asked.length]).toEqual([1, 0]);
  expect(JSON.stringify(other.notifications)).not.toContain('private to one');
  const log = JSON.stringify(await gateway.api('GET', '/servers/shared/logs'));
  expect(log).toContain('private to one');
  expect(log).toContain('instances: per-user');
});

test('a session works only for its user, and only at its URL', async () => {
  const owner = await openSession(gateway, 'owner');
  const using = (url, token) =>
    Object.assign(new Wire(url, token), { headers: owner.headers }).request('ping');
  expect((await using(owner.url, await gateway.token('intruder'))).status).toBe(404);
  expect((await using(`${gateway.url}/servers/own/mcp`, owner.token)).status).toBe(404);
  expect((await using(owner.url, await gateway.token('owner'))).status).toBe(200);
});

test("a paused call resumes once, only for its user and its arguments, and the server's tool is not called again", async () => {
  const wireOf = async (user) => new Wire(`${gateway.url}/mcp`, await gateway.token(user));
  const [owner, intruder] = [await wireOf('pauses'), await wireOf('intruder')];
  const call = (wire, more) =>
    wire.modern(
      'tools/call',
      { name: 'own__ask', arguments: { label: 'paused' }, ...more },
      { capabilities: { elicitation: {} } },
    );
  const { requestState, inputRequests } = (await call(owner)).result;
  const retry = { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: { action: 'decline' } } };

  expect((await call(intruder, retry)).error.code).toBe(-32602);
  expect((await call(owner, { ...retry, arguments: { label: 'other' } })).error.code).toBe(-32602);
  expect(textOf((await call(owner, retry)).result)).toBe('{"action":"decline"}');
  expect((await call(owner, retry)).error.code).toBe(-32602);
  expect(
    fixtures.own.callsTo('ask').filter(({ params }) => params.arguments.label === 'paused'),
  ).toHaveLength(1);
});

test("one user's change notice is not sent to another", async () => {
  const [cause, other] = [await gateway.connect('cause'), await gateway.connect('unaffected')];
  await other.call('own__echo');
  await cause.call('own__announce');
  await expect.poll(() => cause.notifications).toHaveLength(1);
  await other.ping();
  expect(other.notifications).toEqual([]);
});
