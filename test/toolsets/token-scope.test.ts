import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ACCEPT, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { startGateway, until } from '../support/gateway.js';
import { Wire } from '../support/wire.js';

const near = new Fixture({ name: 'near' });
const far = new Fixture({ name: 'far', script: { instructions: 'Far away.' } });
let gateway;

const tokensOf = async (user) => ({
  wide: await gateway.token(user),
  narrow: await gateway.token(user, { servers: ['near'] }),
});
const serversIn = ({ tools }) => [...new Set(tools.map(({ name }) => name.split('__')[0]))];

/** One session, as a wide and a narrow token of one user would each use it. */
async function sharedSession(user, capabilities?) {
  const tokens = await tokensOf(user);
  const [wide, narrow] = [tokens.wide, tokens.narrow].map((token) => new Wire(`${gateway.url}/mcp`, token));
  await wide.initialize(undefined, capabilities);
  Object.assign(narrow, { headers: wide.headers, count: 1000 });
  return { wide, narrow };
}

/** Collects all that an event stream says. */
async function openStream({ url, token, headers }) {
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const { body } = await fetch(url, {
    headers: { ...headers, authorization: `Bearer ${token}`, accept: 'text/event-stream' },
    signal: closing.signal,
  });
  const stream = { text: '' };
  const collect = new WritableStream({
    write: (chunk) => void (stream.text += Buffer.from(chunk).toString()),
  });
  body.pipeTo(collect).catch(() => undefined);
  return stream;
}

beforeAll(async () => {
  gateway = await startGateway({
    config: {
      servers: { near: near.entry(), far: far.entry() },
      toolsets: { both: { servers: ['near', 'far'] } },
      policy: {
        rules: [
          { id: 'everyone', effect: 'allow' },
          { id: 'ask', effect: 'confirm', tools: ['wipe'] },
        ],
      },
    },
  });
});
afterAll(() => gateway?.dispose());

describe.each(['v1', 'modern'])('a %s client whose token reaches one server', (kind) => {
  const connect = async (path) =>
    gateway.connect('dev', { kind, path, token: (await tokensOf('dev')).narrow });

  test.each(['/mcp', '/toolsets/both/mcp'])('gets nothing of another at %s', async (path) => {
    const client = await connect(path);
    expect(serversIn(await client.listTools())).toEqual(['near']);
    expect(client.getInstructions()).toBeUndefined();
    expect(JSON.stringify([await client.listPrompts(), await client.listResources()])).not.toContain('far');
    expect(textOf(await client.call('near__echo'))).toBe('{}');
    await expect(client.call('far__big')).rejects.toThrow('Unknown tool');
    await expect(client.readResource({ uri: 'gatehouse://far/note://far' })).rejects.toThrow('not found');
    expect([...far.callsTo('big'), ...far.received('resources/read')]).toEqual([]);
  });

  test('can neither find nor call it in compact mode', async () => {
    const client = await connect('/mcp?mode=compact');
    expect(JSON.stringify(await client.listTools())).toContain('Servers: near.');
    expect(serversIn(JSON.parse(textOf(await client.call('search_tools', { query: 'forecast' }))))).toEqual([
      'near',
    ]);
    expect(textOf(await client.call('call_read_tool', { name: 'far__big' }))).toContain('Unknown tool');
  });
});

test("another server's own URL is forbidden, whether or not it exists", async () => {
  const { narrow } = await tokensOf('dev');
  const statusAt = async (name) =>
    (await new Wire(`${gateway.url}/servers/${name}/mcp`, narrow).modern('tools/list')).status;
  expect(await Promise.all(['near', 'far', 'absent'].map(statusAt))).toEqual([200, 403, 403]);
});

test('in one session, each request reaches what its own token does', async () => {
  const { wide, narrow } = await sharedSession('mixer');
  const lists = await Promise.all([wide, narrow, wide, narrow].map((wire) => wire.request('tools/list')));
  expect(lists.map(({ result }) => serversIn(result).join())).toEqual([
    'far,near',
    'near',
    'far,near',
    'near',
  ]);
  expect((await narrow.call('far__big')).error.message).toContain('Unknown tool');
});

test("a narrow token's stream carries no news of other servers, though a wide token subscribed", async () => {
  const { wide, narrow } = await sharedSession('listener');
  for (const server of ['far', 'near'])
    await wide.request('resources/subscribe', { uri: `gatehouse://${server}/note://shared` });
  const stream = await openStream(narrow);
  await wide.call('far__announce', { kind: 'prompts' });
  await wide.request('prompts/list');
  for (const server of ['far', 'near']) await wide.call(`${server}__touch`, { uri: 'note://shared' });
  await wide.call('near__announce');
  await until('news of the near server', () =>
    ['gatehouse://near/', 'tools/list_changed'].every((news) => stream.text.includes(news)),
  );
  expect(stream.text).not.toMatch(/far|prompts/);
});

test("a narrow token cannot confirm a wide token's call", async () => {
  const { wide, narrow } = await sharedSession('confirmer', { elicitation: {} });
  const call = wide.call('far__wipe');
  await until('the question', async () => (await gateway.api('GET', '/approvals')).length > 0);
  await narrow.post({ jsonrpc: '2.0', id: 'gatehouse-1', result: ACCEPT });
  await wide.post({ jsonrpc: '2.0', id: 'gatehouse-1', result: { action: 'decline' } });
  expect(textOf((await call).result)).toContain('declined');
  expect(far.callsTo('wipe')).toEqual([]);
});

test("in the old transport, answers hold only what the stream's token reaches", async () => {
  const { wide, narrow } = await tokensOf('elder');
  const stream = await openStream({ url: `${gateway.url}/sse`, token: narrow, headers: {} });
  const [, path] = await until('the endpoint', () => /data: (\S+)\n/.exec(stream.text));
  await new Wire(gateway.url + path, wide).request('prompts/list');
  await until('the list', () => stream.text.includes('near__greet'));
  expect(stream.text).not.toContain('far__');
});
