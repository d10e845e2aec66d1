import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';

const SAMPLED = { role: 'assistant', model: 'test', content: { type: 'text', text: 'sampled' } };

const fixtures = {
  old: new Fixture({ name: 'old' }),
  new: new Fixture({ name: 'new', era: 'modern' }),
  'old-http': new Fixture({ name: 'old-http' }),
  'new-http': new Fixture({ name: 'new-http', era: 'modern' }),
};
let gateway;
let remotes;

beforeAll(async () => {
  remotes = [await fixtures['old-http'].listen(), await fixtures['new-http'].listen()];
  const servers = {
    old: fixtures.old.entry(),
    new: fixtures.new.entry(),
    'old-http': { url: remotes[0].url },
    'new-http': { url: remotes[1].url },
  };
  gateway = await startGateway({ config: { servers, policy: ALLOW_ALL } });
});

afterAll(async () => {
  await gateway?.dispose();
  for (const remote of remotes) remote.close();
});

const pairings = ['v1', 'v1-sse', 'modern'].flatMap((kind) =>
  Object.keys(fixtures).map((server) => ({ kind, server })),
);

describe.each(pairings)('a $kind client and the $server server', ({ kind, server }) => {
  const fixture = fixtures[server];
  const user = `${kind} ${server}`;
  const asked = [];
  let client;
  const answer = (result) => (params) => asked.push(params) && result;
  const call = async (tool, args, options) => textOf(await client.call(`${server}__${tool}`, args, options));
  const notices = (method) => client.notifications.filter((notice) => notice.method === method);

  beforeAll(async () => {
    client = await gateway.connect(user, {
      kind,
      urls: true,
      elicit: answer({ action: 'accept', content: { word: 'typed' } }),
      sample: answer(SAMPLED),
      roots: answer({ roots: [{ uri: 'file:///project' }] }),
    });
  });

  test.each([
    ['ask', 'elicitation/create', { action: 'accept', content: { word: 'typed' } }],
    ['visit', 'elicitation/create', { action: 'accept' }],
    ['sample', 'sampling/createMessage', SAMPLED],
    ['roots', 'roots/list', { roots: [{ uri: 'file:///project' }] }],
  ])('%s reaches the client, and the tool runs exactly once', async (tool, method, expected) => {
    const before = { asked: asked.length, calls: fixture.callsTo(tool).length };
    expect(JSON.parse(await call(tool))).toMatchObject(expected);

    expect(asked).toHaveLength(before.asked + 1);
    // A modern server is called again with the answer: that is its own way of going on.
    const [first, ...continuations] = fixture.callsTo(tool).slice(before.calls);
    expect(first.params.requestState).toBeUndefined();
    expect(continuations.map(({ params }) => params.requestState)).toEqual(
      fixture.era === 'modern' ? ['asked'] : [],
    );
    expect(await gateway.calls({ actor: user, tool })).toMatchObject([
      { decision: 'allowed', outcome: 'ok' },
    ]);
    expect((await gateway.calls({ actor: user, method })).at(-1)).toMatchObject({
      server,
      decision: 'allowed',
      outcome: 'ok',
    });
  });

  test('a question is labelled with its server', async () => {
    await call('ask', { label: 'Which one?' });
    expect(asked.at(-1).message).toBe(`[${server}] Which one?`);
  });

  test('progress arrives in order', async () => {
    const steps = [];
    await call('work', { steps: 3 }, { onprogress: ({ progress }) => steps.push(progress) });
    expect(steps).toEqual([1, 2, 3]);
  });

  test('prompts, resources, templates and completions work, and are recorded', async () => {
    const prompt = await client.getPrompt({ name: `${server}__greet`, arguments: { who: 'you' } });
    expect(prompt.messages[0].content.text).toBe('Hello you');
    const uri = `gatehouse://${server}/page://${server}/7`;
    expect((await client.readResource({ uri })).contents).toEqual([
      { uri, text: `page://${server}/7 of ${server}` },
    ]);
    const { resourceTemplates } = await client.listResourceTemplates();
    const template = resourceTemplates.find(({ uriTemplate }) =>
      uriTemplate.startsWith(`gatehouse://${server}/`),
    ).uriTemplate;
    const complete = async (ref) =>
      (await client.complete({ ref, argument: { name: 'id', value: '' } })).completion.values;
    expect(await complete({ type: 'ref/resource', uri: template })).toEqual([`page://${server}/{id}`]);
    expect(await complete({ type: 'ref/prompt', name: `${server}__greet` })).toEqual(['greet']);

    expect(
      (await gateway.calls({ actor: user })).slice(-4).map(({ method, target }) => [method, target]),
    ).toEqual([
      ['prompts/get', 'greet'],
      ['resources/read', `page://${server}/7`],
      ['completion/complete', `page://${server}/{id}`],
      ['completion/complete', 'greet'],
    ]);
  });

  test("a missing resource gets this era's error code", async () => {
    const reading = client.readResource({ uri: `gatehouse://${server}/note://missing` });
    await expect(reading).rejects.toMatchObject({ code: kind === 'modern' ? -32602 : -32002 });
  });

  test('list changes and updates of a subscribed resource arrive', async () => {
    const uri = `gatehouse://${server}/note://shared`;
    if (kind === 'modern') await client.listen({ promptsListChanged: true, resourceSubscriptions: [uri] });
    else await client.subscribeResource({ uri });

    await call('touch', { uri: 'note://unwatched' });
    await call('touch', { uri: 'note://shared' });
    await call('announce', { kind: 'prompts' });
    await expect
      .poll(() => notices('notifications/resources/updated').map(({ params }) => params.uri))
      .toEqual([uri]);
    await expect.poll(() => notices('notifications/prompts/list_changed')).not.toEqual([]);
    await client.close();
  });
});

describe.each(Object.keys(fixtures))('the %s server', (server) => {
  const fixture = fixtures[server];

  test.each(['v1', 'modern'])('hears that a %s client cancelled', async (kind) => {
    const user = `cancels ${kind} ${server}`;
    const client = await gateway.connect(user, { kind });
    const cancel = new AbortController();
    const call = client.call(`${server}__hang`, { user }, { signal: cancel.signal }).catch(() => 'cancelled');
    const hanging = () => fixture.callsTo('hang').find(({ params }) => params.arguments.user === user);
    await expect.poll(hanging).toBeDefined();
    cancel.abort();
    expect(await call).toBe('cancelled');

    const { id, pid } = hanging();
    const wasTold = () =>
      server === 'new-http'
        ? remotes[1].requests.find(({ message }) => message.params?.arguments?.user === user).response.closed
        : fixture
            .received('notifications/cancelled')
            .some((notice) => notice.pid === pid && notice.params.requestId === id);
    await expect.poll(wasTold).toBe(true);
    await expect
      .poll(() => gateway.calls({ actor: user }))
      .toMatchObject([{ decision: 'allowed', outcome: 'cancelled' }]);
  });

  test('logs reach a legacy client at the level that it set', async () => {
    const client = await gateway.connect(`logs ${server}`);
    await client.setLoggingLevel('info');
    await client.call(`${server}__work`, { steps: 1, label: 'mine' });
    const logs = client.notifications.filter(({ method }) => method === 'notifications/message');
    expect(logs.map(({ params }) => params)).toEqual([{ level: 'warning', data: 'mine step' }]);
  });
});

test('a page that a legacy server demands first is an error to a legacy client, and a question to a modern one', async () => {
  const pages = [];
  const elicit = ({ url, elicitationId }) => pages.push({ url, elicitationId }) && { action: 'accept' };
  const legacy = await gateway.connect('gated legacy', { elicit, urls: true });
  await expect(legacy.call('old__gated')).rejects.toMatchObject({ code: -32042 });

  const modern = await gateway.connect('gated modern', { kind: 'modern', elicit, urls: true });
  expect(textOf(await modern.call('old__gated'))).toBe('opened');
  expect(pages).toEqual([{ url: 'https://example.com/sign-in', elicitationId: undefined }]);
});

test("a server's unknown request is refused and recorded", async () => {
  const client = await gateway.connect('odd');
  expect(JSON.parse(textOf(await client.call('old__odd_request'))).error.code).toBe(-32601);
  expect(await gateway.calls({ method: 'vendor/secret-handshake' })).toMatchObject([
    { server: 'old', decision: 'denied', reason: 'unknown-method' },
  ]);
});

test('a mirrored argument reaches a modern HTTP server as a header too, encoded where it must be', async () => {
  const client = await gateway.connect('mirrors');
  await client.call('new-http__routed', { region: 'a\r\nb' });
  const { headers } = remotes[1].requests.findLast(({ message }) => message.params?.name === 'routed');
  expect(headers).toMatchObject({
    'mcp-name': 'routed',
    'mcp-method': 'tools/call',
    'mcp-param-region': '=?base64?YQ0KYg==?=',
  });
  expect(headers.authorization).toBeUndefined();
});
