import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ACCEPT, connect, DECLINE, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { cleanEnv, gatehouse, ROOT, startGateway, until } from '../support/gateway.js';

const ARGS = [join(ROOT, 'dist/cli/main.js'), 'stdio'];
const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const HELLO = {
  protocolVersion: '2025-11-25',
  capabilities: { elicitation: { form: {} } },
  clientInfo: { name: 'pipe', version: '1' },
};

let fixture, gateway, env;

beforeAll(async () => {
  fixture = new Fixture();
  const rules = [
    { id: 'everyone', effect: 'allow' },
    { id: 'wiping', effect: 'confirm', tools: ['wipe'] },
  ];
  gateway = await startGateway({ config: { servers: { lab: fixture.entry() }, policy: { rules } } });
  env = { GATEHOUSE_URL: gateway.url, GATEHOUSE_TOKEN: await gateway.token('dev') };
});
afterAll(() => gateway?.dispose());

/** A client that writes and reads the text itself, since the SDK's would round numbers and stop at 10 MiB. */
function pipe(added = {}) {
  const child = spawn(process.execPath, ARGS, {
    env: cleanEnv({ ...env, ...added }),
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill());
  const seen = [];
  createInterface({ input: child.stdout }).on('line', (raw) => seen.push({ raw, ...JSON.parse(raw) }));
  let count = 0;
  const client = {
    child,
    seen,
    write: (text) => child.stdin.write(`${text}\n`),
    send: (message) => client.write(JSON.stringify({ jsonrpc: '2.0', ...message })),
    next: (matches) =>
      until(
        () => seen.map(({ raw }) => raw.slice(0, 200)).join('\n'),
        () => seen.find(matches),
        40_000,
      ),
    request(method, params) {
      const id = ++count;
      client.send({ id, method, params });
      return client.next((message) => message.id === id);
    },
    call: (name, args = {}, _meta) =>
      client.request('tools/call', { name: `lab__${name}`, arguments: args, _meta }),
    async greet(hello = HELLO) {
      await client.request('initialize', hello);
      client.send({ method: 'notifications/initialized' });
      return client;
    },
  };
  return client;
}

describe.each(['v1', 'modern'])("the SDK's %s client", (kind) => {
  test('lists, calls, confirms, declines, answers questions and hears of progress', async () => {
    const answers = [ACCEPT, DECLINE, { action: 'accept', content: { word: 'café' } }];
    const client = await connect(
      { command: process.execPath, args: ARGS, env },
      {
        kind,
        elicit: () => answers.shift(),
        sample: () => ({ role: 'assistant', model: 'm', content: { type: 'text', text: 'sampled' } }),
        roots: () => ({ roots: [{ uri: 'file:///work' }] }),
      },
    );
    onTestFinished(() => client.close());
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('lab__echo');
    expect(client.getNegotiatedProtocolVersion?.()).toBe(kind === 'modern' ? '2026-07-28' : undefined);

    expect(textOf(await client.call('lab__wipe', { what: `${kind} yes` }))).toContain('wiped');
    expect((await client.call('lab__wipe', { what: `${kind} no` })).isError).toBe(true);
    const wiped = fixture.callsTo('wipe').map(({ params }) => params.arguments.what);
    expect(wiped.filter((what) => what.startsWith(kind))).toEqual([`${kind} yes`]);

    expect(textOf(await client.call('lab__ask'))).toContain('café');
    expect(textOf(await client.call('lab__sample'))).toContain('sampled');
    expect(textOf(await client.call('lab__roots'))).toContain('file:///work');
    const progress = [];
    await client.call('lab__work', { everyMs: 50 }, { onprogress: (step) => progress.push(step.progress) });
    expect(progress).toEqual([1, 2, 3]);
  });
});

describe.each([
  ['legacy', undefined],
  ['modern', MODERN],
])('in the %s era', (era, _meta) => {
  const open = () => (_meta ? pipe() : pipe().greet());

  test('numbers, 32 MiB messages and cancellations pass as they were sent', async () => {
    const client = await open();
    const meta = _meta ? `,"_meta":${JSON.stringify(_meta)}` : '';
    const member = JSON.stringify(
      '"result":{"content":[],"structuredContent":{"n":18446744073709551617,"f":1.0}}',
    );
    client.write(
      `{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"lab__raw","arguments":{"member":${member},"${era}":9007199254740995}${meta}}}`,
    );
    const { raw } = await client.next(({ result }) => result?.structuredContent);
    expect(raw).toContain('"id":9007199254740993');
    expect(raw).toContain('{"n":18446744073709551617,"f":1.0}');
    expect(fixture.callsTo('raw').at(-1).raw).toContain(`"${era}":9007199254740995`);

    expect(textOf((await client.call('routed', { region: 'Zürich' }, _meta)).result)).toContain('Zürich');

    const cancelled = fixture.received('notifications/cancelled').length;
    client.send({
      id: 'slow',
      method: 'tools/call',
      params: { name: 'lab__hang', arguments: { era }, _meta },
    });
    await until('the call', () => fixture.callsTo('hang').some(({ params }) => params.arguments.era === era));
    client.send({ method: 'notifications/cancelled', params: { requestId: 'slow' } });
    await until('the cancellation', () => fixture.received('notifications/cancelled').length > cancelled);

    const bytes = 32 * 1024 * 1024;
    expect(textOf((await client.call('big', { bytes }, _meta)).result).length).toBe(bytes);
    expect(client.seen.filter(({ id }) => id === 'slow')).toEqual([]);
  });
});

test('a line that cannot be carried is answered, and the next one is served', async () => {
  const client = await pipe().greet({ ...HELLO, protocolVersion: '2025-03-26' });
  client.write('{not json');
  expect((await client.next(({ id }) => id === null)).error.code).toBe(-32_700);
  expect((await client.call('echo', { text: 'x'.repeat(33 * 1024 * 1024) })).error.message).toContain(
    '32 MiB',
  );
  client.write('{"jsonrpc":"2.0","id":"twice","method":"ping","params":{"a":1,"a":2}}');
  expect((await client.next(({ id }) => id === 'twice')).error.message).toContain('Invalid request');
  expect((await client.request('ping', { padding: 'x'.repeat(32 * 1024 * 1024) })).result).toEqual({});
  client.write('[{"jsonrpc":"2.0","id":"a","method":"ping"},{"jsonrpc":"2.0","id":"b","method":"ping"}]\r');
  expect(JSON.parse((await client.next(({ raw }) => raw.startsWith('['))).raw).map(({ id }) => id)).toEqual([
    'a',
    'b',
  ]);
});

test("piped requests are all answered, at the URL's own path and query, before it ends", async () => {
  const input = [
    { id: 1, method: 'initialize', params: HELLO },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/list' },
  ]
    .map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }))
    .join('\n');
  const GATEHOUSE_URL = `${gateway.url}/servers/lab/mcp?mode=compact`;
  const { code, stdout, stderr } = await gatehouse(['stdio'], { input, env: { ...env, GATEHOUSE_URL } });
  expect([code, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout.split('\n')[1]).result.tools[0].name).toBe('search_tools');
});

test('a missing or wrong token is explained', async () => {
  const { code, stderr } = await gatehouse(['stdio'], { env: { GATEHOUSE_URL: gateway.url } });
  expect([code, stderr]).toEqual([2, expect.stringContaining('GATEHOUSE_TOKEN')]);
  const { error } = await pipe({ GATEHOUSE_TOKEN: gateway.adminToken }).request('initialize', HELLO);
  expect(error.message).toMatch(/401.*GATEHOUSE_TOKEN/);
});

test('after a restart it opens a new session by itself, and resends nothing', async () => {
  const [legacy, modern] = [await pipe().greet(), pipe()];
  const uri = 'gatehouse://lab/note://shared';
  expect((await legacy.request('resources/subscribe', { uri })).result).toEqual({});
  modern.send({
    id: 'news',
    method: 'subscriptions/listen',
    params: { notifications: { toolsListChanged: true }, _meta: MODERN },
  });
  await modern.next(({ method }) => method?.endsWith('acknowledged'));
  const isCut = ({ params }) => params.arguments.cut;
  const cut = [
    legacy.call('hang', { cut: true }),
    modern.call('hang', { cut: true }, MODERN),
    legacy.call('wipe', { what: 'before' }),
  ];
  const stale = await legacy.next(({ method }) => method === 'elicitation/create');
  await until('both calls', () => fixture.callsTo('hang').filter(isCut).length === 2);

  await gateway.stop('SIGKILL');
  for (const { error } of await Promise.all(cut))
    expect(error.message).toMatch(/may have run.*not sent again/);
  const waiting = [legacy.call('echo', { waited: 1 }), modern.call('echo', { waited: 2 }, MODERN)];
  await gateway.start();
  expect((await Promise.all(waiting)).map(({ result }) => textOf(result))).toEqual([
    '{"waited":1}',
    '{"waited":2}',
  ]);
  for (const client of [legacy, modern])
    await client.next(({ method }) => method === 'notifications/tools/list_changed');
  await legacy.next(({ params }) => params?.requestId === stale.id);
  await legacy.call('touch', { uri: 'note://shared' });
  await legacy.next(
    ({ method, params }) => method === 'notifications/resources/updated' && params.uri === uri,
  );

  // A "yes" to the old session's first question must not confirm the new session's first.
  const after = legacy.call('wipe', { what: 'after' });
  const fresh = await legacy.next((message) => message.method === 'elicitation/create' && message !== stale);
  legacy.send({ id: stale.id, result: ACCEPT });
  await legacy.request('ping');
  legacy.send({ id: fresh.id, result: DECLINE });
  expect((await after).result.isError).toBe(true);
  expect(fixture.callsTo('hang').filter(isCut)).toHaveLength(2);
  expect(fixture.callsTo('wipe').filter(({ params }) => /before|after/.test(params.arguments.what))).toEqual(
    [],
  );
  expect(
    modern.seen.filter(({ id, method }) => id === 'news' || method?.endsWith('acknowledged')),
  ).toHaveLength(1);

  await gateway.stop();
  await gateway.start();
  expect(textOf((await legacy.call('echo', { again: true })).result)).toBe('{"again":true}');
  modern.child.stdin.end();
  expect(await once(modern.child, 'exit')).toEqual([0, null]);
});
