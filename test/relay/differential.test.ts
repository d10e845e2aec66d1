import { once } from 'node:events';
import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect, textOf } from '../support/clients.js';
import { ALLOW_ALL, gatewayForTest, ROOT, scratchFolder, startGateway } from '../support/gateway.js';

const folder = await realpath(await scratchFolder());
const files = join(folder, 'files');
const program = (name) => join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

const launch = (name, side) => ({
  command: process.execPath,
  args: [program(name), ...(name === 'filesystem' ? [files] : [])],
  env: { MEMORY_FILE_PATH: join(folder, `${side}.jsonl`) },
});

const call = (name, args) => (client) => client.call(name, args);
const ENTITY = { name: 'Ünï ✓', entityType: 'thing', observations: ['a\nb'] };

/** Left out: tools that fetch from outside, that report the clock or the environment, or that need tasks. */
const STEPS = {
  everything: [
    (client) => client.listPrompts(),
    (client) => client.listResources(),
    (client) => client.listResourceTemplates(),
    async (client) => client.readResource({ uri: (await client.listResources()).resources[0].uri }),
    (client) => client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }),
    (client) =>
      client.complete({
        ref: { type: 'ref/prompt', name: 'completable-prompt' },
        argument: { name: 'department', value: 'E' },
      }),
    call('echo', { message: 'héllo \u0000 \u{1F600}' }),
    call('get-sum', { a: 0.1, b: 2 }),
    call('get-tiny-image'),
    call('get-annotated-message', { messageType: 'error', includeImage: true }),
    call('get-resource-links', { count: 3 }),
    call('get-structured-content', { location: 'Chicago' }),
    call('trigger-long-running-operation', { duration: 0.2, steps: 2 }),
  ],
  filesystem: [
    call('write_file', { path: join(files, 'new.txt'), content: 'one\ntwo\n' }),
    call('edit_file', {
      path: join(files, 'new.txt'),
      edits: [{ oldText: 'two', newText: 'three' }],
      dryRun: true,
    }),
    call('read_text_file', { path: join(files, 'new.txt') }),
    call('read_media_file', { path: join(files, 'pixel.png') }),
    call('read_text_file', { path: join(files, 'missing.txt') }),
    call('directory_tree', { path: files }),
    call('list_allowed_directories'),
  ],
  memory: [
    call('create_entities', { entities: [ENTITY] }),
    call('search_nodes', { query: 'Ünï' }),
    call('add_observations', { observations: [{ entityName: 'nobody', contents: [] }] }),
    call('read_graph'),
    call('delete_entities', { entityNames: [ENTITY.name] }),
  ],
};

let gateway;

beforeAll(async () => {
  await mkdir(files);
  await writeFile(join(files, 'pixel.png'), Buffer.from([0x89, 0x50, 0x4e, 0x47]));
  const servers = Object.fromEntries(
    Object.keys(STEPS).map((name) => [name, { ...launch(name, 'gateway'), sandbox: 'none' }]),
  );
  gateway = await startGateway({ config: { servers, policy: ALLOW_ALL }, folder });
});

afterAll(() => gateway?.dispose());

async function both(name, options) {
  const direct = await connect(launch(name, 'direct'), {
    ...options,
    kind: options.kind === 'modern' ? 'v2' : options.kind,
  });
  onTestFinished(() => direct.close());
  return [
    direct,
    await gateway.connect(`${options.kind} ${name}`, { ...options, path: `/servers/${name}/mcp` }),
  ];
}

describe.each(['v1', 'v2'])('for the %s client', (kind) => {
  test.each(Object.keys(STEPS))(
    'server-%s answers the same directly and through the gateway',
    async (name) => {
      const [direct, relayed] = await both(name, { kind });
      expect(relayed.getServerVersion()).toEqual(direct.getServerVersion());
      expect(relayed.getInstructions()).toEqual(direct.getInstructions());
      const listTools = (client) => client.listTools();
      for (const step of [listTools, ...STEPS[name], listTools]) {
        const expected = await step(direct);
        expect(await step(relayed)).toEqual(expected);
      }
    },
  );
});

test('a client that can be asked gets the tools that depend on that, from memory, and their answers are the same', async () => {
  const sample = () => ({ role: 'assistant', model: 'test', content: { type: 'text', text: 'sampled' } });
  const [direct, relayed] = await both('everything', {
    kind: 'v1',
    sample,
    elicit: () => ({ action: 'decline' }),
  });
  await expect
    .poll(async () => (await direct.listTools()).tools.map(({ name }) => name))
    .toContain('trigger-sampling-request');
  const listTools = (client) => client.listTools();
  for (const step of [
    listTools,
    call('trigger-sampling-request', { prompt: 'hi' }),
    call('trigger-elicitation-request'),
  ]) {
    expect(await step(relayed)).toEqual(await step(direct));
  }
});

test('a modern client gets the same content from a legacy server as a legacy client does directly', async () => {
  const [direct, relayed] = await both('everything', { kind: 'modern' });
  for (const step of STEPS.everything) expect(await step(relayed)).toMatchObject(await step(direct));
});

test("a server on the SDK's old SSE transport is detected", async () => {
  const transports = new Map();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname === '/messages')
      return void transports.get(searchParams.get('sessionId')).handlePostMessage(request, response);
    if (request.method !== 'GET') return void response.writeHead(405).end();
    const transport = new SSEServerTransport('/messages', response);
    transports.set(transport.sessionId, transport);
    const mcp = new McpServer({ name: 'old', version: '1' });
    mcp.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'over SSE' }] }));
    return void mcp.connect(transport);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const own = await gatewayForTest({
    config: { servers: { old: { url: `http://127.0.0.1:${server.address().port}/sse` } }, policy: ALLOW_ALL },
  });
  for (const kind of ['v1', 'modern'])
    expect(textOf(await (await own.connect('user', { kind })).call('old__hello'))).toBe('over SSE');
});
