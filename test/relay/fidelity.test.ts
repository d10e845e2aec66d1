import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { MODERN, openSession, Wire } from '../support/wire.js';

const MIB = 1024 * 1024;
const OBJECT = { type: 'object' };
const ORNATE = {
  name: 'ornate',
  inputSchema: { ...OBJECT, 'x-vendor': [1] },
  annotations: { vendorHint: 1 },
  future: {},
  _meta: { a: 1 },
};
const LONG_NAME = `search.${'very/'.repeat(20)}deeply`;

const plain = new Fixture({
  name: 'plain',
  script: {
    instructions: 'Be brief.',
    capabilities: { tasks: { list: {} }, extensions: { 'vendor/thing': {} } },
    tools: [ORNATE, { name: 'broken', inputSchema: 'none' }, null, { name: LONG_NAME, inputSchema: OBJECT }],
  },
});
const looping = new Fixture({ name: 'looping', script: { loop: 'tools', revision: '2024-11-05' } });
const modern = new Fixture({
  name: 'modern',
  era: 'modern',
  script: { tools: [{ name: 'raw', inputSchema: OBJECT, outputSchema: { type: 'array' } }] },
});
let gateway;
let direct;
let combined;

beforeAll(async () => {
  const servers = {
    plain: plain.entry(),
    looping: looping.entry({ validate: false }),
    lax: plain.entry({ validate: false }),
    modern: modern.entry(),
  };
  gateway = await startGateway({ config: { servers, policy: ALLOW_ALL } });
  direct = await openSession(gateway, 'direct', { path: '/servers/plain/mcp' });
  combined = await openSession(gateway, 'combined');
});

afterAll(() => gateway?.dispose());

const rawCall = (name, args, more = '') =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}${more}}}`;

describe('nothing is changed', () => {
  test('arguments, unknown members and _meta reach the server as sent, and the record keeps their digits', async () => {
    const args = '{"id":9007199254740993,"2":1.0,"1":1e400,"__proto__":{"a":"\\u0000\\ud800"}}';
    await direct.post(rawCall('echo', args, ',"future":18446744073709551617,"_meta":{"vendor/x":[0.10]}'));
    expect(plain.callsTo('echo').at(-1).raw).toContain(
      `"arguments":${args},"future":18446744073709551617,"_meta":{"vendor/x":[0.10]}`,
    );
    expect((await gateway.calls({ actor: 'direct' })).at(-1).argumentsText).toContain('9007199254740993');
  });

  test.each([
    '"result":{"content":[],"structuredContent":{"n":9007199254740993,"f":1.0}}',
    '"result":{"content":[{"type":"hologram","n":12345678901234567890,"_meta":{"k":null}}],"future":true}',
    '"result":{"content":[{"type":"text","text":"no such city"}],"isError":true}',
    '"error":{"code":4711,"message":"its own words","data":{"n":9007199254740993}}',
  ])('the client gets %s', async (member) => {
    expect((await direct.call('raw', { member })).text).toContain(member);
  });

  test('a large request id comes back with its digits', async () => {
    expect((await direct.post('{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}')).text).toContain(
      '"id":9007199254740993',
    );
  });

  test('every page is followed, definitions are whole, and a malformed tool costs only itself', async () => {
    const { tools } = (await direct.request('tools/list')).result;
    expect(tools.length).toBeGreaterThan(21);
    expect(tools).toContainEqual(ORNATE);
    expect(tools.map(({ name }) => name)).not.toContain('broken');
    expect((await gateway.server('plain')).warnings.join('\n')).toMatch(/"broken" was left out: inputSchema/);
  });

  test('a cursor that loops ends with a reported fault, and keeps what was read', async () => {
    const status = await gateway.server('looping');
    expect(status).toMatchObject({ state: 'ready', tools: 2 });
    expect(status.warnings.join('\n')).toContain('its cursor loops');
  });

  test("a server's own endpoint gives its name and instructions, and advertises nothing unpoliced", () => {
    expect(direct.hello).toMatchObject({ serverInfo: { name: 'plain' }, instructions: 'Be brief.' });
    expect(Object.keys(direct.hello.capabilities).sort()).toEqual([
      'completions',
      'logging',
      'prompts',
      'resources',
      'tools',
    ]);
    expect(combined.hello.instructions).toContain('Be brief.');
  });

  test('arguments that break the schema are refused, unless validation is off; nothing is coerced or filled in', async () => {
    for (const args of [{ count: '1' }, {}]) {
      expect((await direct.call('strict', args)).result).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining('count') }],
      });
    }
    expect(plain.callsTo('strict')).toEqual([]);
    expect((await combined.call('lax__strict', { count: '1' })).result.content[0].text).toBe('{"count":"1"}');
  });

  test('structured output that is no object is wrapped for a legacy client alone', async () => {
    const member = '"result":{"resultType":"complete","content":[],"structuredContent":[1]}';
    expect((await combined.call('modern__raw', { member })).result).toEqual({
      content: [],
      structuredContent: { result: [1] },
    });
    const listed = (await combined.request('tools/list')).result.tools.find(
      ({ name }) => name === 'modern__raw',
    );
    expect(listed.outputSchema).toEqual({
      type: 'object',
      properties: { result: { type: 'array' } },
      required: ['result'],
    });
    const reply = await new Wire(combined.url, combined.token).modern('tools/call', {
      name: 'modern__raw',
      arguments: { member },
    });
    expect(reply.result.structuredContent).toEqual([1]);
  });
});

describe('names', () => {
  test("an unusable name is shortened, and routed to the server's own", async () => {
    const names = (await combined.request('tools/list')).result.tools.map(({ name }) => name);
    expect(names.filter((name) => !/^[\w-]{1,48}$/.test(name))).toEqual([]);
    await combined.call(names.find((name) => name.startsWith('plain__search')));
    expect(plain.callsTo(LONG_NAME)).toHaveLength(1);
    expect((await gateway.calls({ actor: 'combined' })).at(-1).tool).toBe(LONG_NAME);
  });

  test('clashing resource URIs reach the right server, and an original works where it is unique', async () => {
    const read = (uri) => combined.request('resources/read', { uri });
    expect((await read('gatehouse://looping/note://shared')).result.contents[0].text).toBe(
      'note://shared of looping',
    );
    expect((await read('gatehouse://modern/note://shared')).result.contents[0].text).toBe(
      'note://shared of modern',
    );
    expect((await read('page://modern/3')).result.contents[0].uri).toBe('gatehouse://modern/page://modern/3');
    expect((await read('note://shared')).error.message).toContain('Several servers');
  });

  test('links in results name their server on /mcp, and are untouched on its own endpoint', async () => {
    const urisIn = ({ result }) => result.content.map((block) => block.uri ?? block.resource.uri);
    expect(urisIn(await combined.call('plain__link'))).toEqual([
      'gatehouse://plain/note://shared',
      'gatehouse://plain/note://shared',
    ]);
    expect(urisIn(await direct.call('link'))).toEqual(['note://shared', 'note://shared']);
  });
});

describe('bad input', () => {
  test("noise on a server's stdout goes to its log, and reaches a terminal as text", async () => {
    expect(
      (await direct.call('say', { stdout: 'starting \u001B[2J up', stderr: 'a warning' })).result.content[0]
        .text,
    ).toBe('said');
    await expect
      .poll(async () => (await gateway.cli(['server', 'logs', 'plain'])).stdout)
      .toContain('a warning');
    expect((await gateway.cli(['server', 'logs', 'plain'])).stdout).toContain('starting \\u001b[2J up');
  });

  test('32 MiB pass in both directions', async () => {
    const payload = 'é'.repeat(16 * MIB);
    expect((await direct.call('echo', { payload })).result.content[0].text.length).toBe(
      payload.length + '{"payload":""}'.length,
    );
  });

  test.each([
    ['too large', () => direct.call('big', { bytes: 40 * MIB }), '32 MiB'],
    [
      'too deep',
      () => direct.call('raw', { member: `"result":{"a":${'['.repeat(9000)}${']'.repeat(9000)}}` }),
      'nests deeper than 512',
    ],
    ['not JSON', () => direct.call('raw', { member: '"result":{"a":NaN}' }), 'cannot be read'],
  ])('a result that is %s fails that one call, and the process goes on', async (_what, call, cause) => {
    const pidOf = async () => JSON.parse((await direct.call('whoami')).result.content[0].text).pid;
    const pid = await pidOf();
    expect((await call()).result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(cause) }],
    });
    expect(await pidOf()).toBe(pid);
  });

  test.each([
    ['text that is not JSON', '{"jsonrpc":', 400, -32700, 'Parse error'],
    ['bytes that are not UTF-8', Buffer.from([0x22, 0xff, 0x22]), 400, -32700, 'UTF-8'],
    ['no jsonrpc member', '{"id":1,"method":"ping"}', 400, -32600, 'jsonrpc'],
    ['a null id', '{"jsonrpc":"2.0","id":null,"method":"ping"}', 400, -32600, '"id"'],
    ['a duplicate key', rawCall('wipe', '{"path":"a","p\\u0061th":"b"}'), 400, -32600, 'appears twice'],
    [
      'deep nesting',
      rawCall('wipe', `{"a":${'['.repeat(9000)}${']'.repeat(9000)}}`),
      400,
      -32600,
      'nests deeper',
    ],
    ['a body over the limit', rawCall('wipe', `{"a":"${'x'.repeat(33 * MIB)}"}`), 413, -32600, '32 MiB'],
    ['arguments that are a list', rawCall('wipe', '[1]'), 200, -32602, '"arguments"'],
    ['a second name in another case', rawCall('echo', '{}', ',"Name":"wipe"'), 200, -32602, 'only in case'],
    ['an unknown tool', rawCall('nothing', '{}'), 200, -32602, 'Unknown tool'],
  ])("a request with %s gets the spec's error", async (_what, body, status, code, cause) => {
    expect(await direct.post(body)).toMatchObject({
      status,
      error: { code, message: expect.stringContaining(cause) },
    });
    expect(plain.callsTo('wipe')).toEqual([]);
  });

  test('unknown methods are refused and recorded in both eras', async () => {
    expect((await direct.request('tasks/list')).error.code).toBe(-32601);
    expect(await new Wire(direct.url, direct.token).modern('tasks/list')).toMatchObject({
      status: 404,
      error: { code: -32601 },
    });
    const refusal = { decision: 'denied', reason: 'unknown-method', outcome: null };
    expect(await gateway.calls({ method: 'tasks/list' })).toMatchObject([refusal, refusal]);
  });

  test('modern headers that disagree with the body are refused', async () => {
    const wire = new Wire(direct.url, direct.token);
    const refused = { status: 400, error: { code: -32020 } };
    expect(
      await wire.modern('tools/call', { name: 'wipe' }, { headers: { 'mcp-name': 'echo' } }),
    ).toMatchObject(refused);
    expect(
      await wire.modern('tools/call', { name: 'wipe' }, { headers: { 'mcp-method': 'ping' } }),
    ).toMatchObject(refused);
    const routed = (region) =>
      wire.modern(
        'tools/call',
        { name: 'routed', arguments: { region: 'eu' } },
        { headers: { 'mcp-param-region': region } },
      );
    expect(await routed('us')).toMatchObject(refused);
    expect((await routed('eu')).result.resultType).toBe('complete');
    expect(plain.callsTo('wipe')).toEqual([]);
  });
});

describe('batches', () => {
  const batch = [
    { jsonrpc: '2.0', id: 'a', method: 'tools/call', params: { name: 'plain__append', arguments: { n: 1 } } },
    { jsonrpc: '2.0', id: 'b', method: 'tools/call', params: { name: 'plain__strict', arguments: {} } },
    { jsonrpc: '2.0', method: 'tools/call', params: { name: 'plain__wipe' } },
  ];

  test('at 2025-03-26 each element is checked and recorded by itself', async () => {
    const wire = await openSession(gateway, 'batches', { revision: '2025-03-26' });
    expect((await wire.post(batch)).body.map(({ id, result }) => [id, result.isError])).toEqual([
      ['a', undefined],
      ['b', true],
    ]);
    const records = await gateway.calls({ actor: 'batches' });
    expect(Object.fromEntries(records.map(({ tool, decision }) => [tool, decision]))).toEqual({
      append: 'allowed',
      strict: 'denied',
      wipe: 'denied',
    });
  });

  test('later revisions refuse one whole', async () => {
    const wire = await openSession(gateway, 'late batches', { revision: '2025-06-18' });
    expect(await wire.post(batch)).toMatchObject({ status: 400, error: { code: -32600 } });
    expect(
      (
        await new Wire(wire.url, wire.token).post(batch, {
          'mcp-protocol-version': MODERN,
          'mcp-method': 'ping',
        })
      ).status,
    ).toBe(400);
    expect(plain.callsTo('append')).toHaveLength(1);
    expect(plain.callsTo('wipe')).toEqual([]);
  });
});
