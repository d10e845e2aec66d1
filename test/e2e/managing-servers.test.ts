import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { webListener } from '../sandbox/listeners.js';
import { canStartEngine, privateEngine } from '../sandbox/private-engine.js';
import { ACCEPT, textOf } from '../support/clients.js';
import { addProgram, dockerAvailable, importImage, nodeRunnerImage } from '../support/docker.js';
import { ALLOW_ALL, gatewayForTest, scratchFolder } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { healthyPackument, serveNpmMetadata } from '../support/npm-metadata.js';
import { npmRegistry } from '../support/npm-registry.js';

/** The heart of a server with one tool, which fetches a URL or uses memory up. */
const answering = (version) => `
async function answer({ id, method, params }) {
  const text = async ({ url, gorge }, kept = []) => {
    while (gorge) kept.push(Buffer.alloc(1 << 24, 1));
    return url ? fetch(url).then((response) => response.text(), () => 'unreachable') : '${version}';
  };
  const result = {
    initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'tiny', version: '1' } }),
    'tools/list': () => ({ tools: [{ name: 'get', inputSchema: { type: 'object' } }] }),
    'tools/call': async () => ({ content: [{ type: 'text', text: await text(params.arguments) }] }),
  }[method];
  const reply = result ? { result: await result() } : { error: { code: -32601, message: 'Method not found' } };
  return id === undefined ? '' : JSON.stringify({ jsonrpc: '2.0', id, ...reply }) + '\\n';
}`;
const overStdio = (version) => `${answering(version)}
require('readline').createInterface({ input: process.stdin }).on('line', async (line) => process.stdout.write(await answer(JSON.parse(line))));`;
const OVER_HTTP = `${answering('over HTTP')}
require('http').createServer(async (request, response) => {
  const body = await require('stream/consumers').text(request);
  const reply = body && (await answer(JSON.parse(body)));
  response.writeHead(reply ? 200 : body ? 202 : 405, { 'content-type': 'application/json' }).end(reply);
}).listen(3000, '127.0.0.1');`;

test.skipIf(!namespacesAvailable)(
  'the life of a server that is added by command',
  { timeout: 300_000 },
  async () => {
    const folder = await scratchFolder();
    await mkdir(join(folder, 'projects'));
    const registry = await npmRegistry();
    await registry.publish('tiny-server', '1.0.0', overStdio('first'));
    const metadata = await serveNpmMetadata({ 'tiny-server': healthyPackument('tiny-server') });
    onTestFinished(() => metadata.close());
    const sandbox = { mountRoots: ['./projects'], registries: { npm: registry.url } };
    const gateway = await gatewayForTest({
      folder,
      config: { sandbox, scanner: { endpoints: { npm: metadata.url } }, policy: ALLOW_ALL },
    });
    const server = (...args) => gateway.cli(['server', ...args], { cwd: folder });
    let client = await gateway.connect('user');
    const get = async (args) => textOf(await client.call('tiny__get', args));

    // It may not run unconfined, read the environment, or mount from outside the mount roots.
    const add = (entry) =>
      gateway.api('POST', '/servers', { name: 'greedy', entry: { command: 'node', ...entry } });
    await expect(add({ sandbox: 'none' })).rejects.toThrow(/400.*only from the config file/);
    await expect(add({ env: { A: '${env:HOME}' } })).rejects.toThrow(/400.*only from the config file/);
    await expect(add({ mounts: [{ from: process.env.TEST_SCRATCH, to: '/x' }] })).rejects.toThrow(
      /400.*mountRoots/,
    );

    // It is installed with progress, and announced.
    const added = await server('add', 'tiny', '--npm', 'tiny-server', '--mount', 'projects:/work');
    expect(added).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('installing'),
      stdout: expect.stringContaining('tiny is ready'),
    });
    expect(client.notifications).toContainEqual(
      expect.objectContaining({ method: 'notifications/tools/list_changed' }),
    );

    // It stays at its version, with no registry, until it is upgraded to one that works.
    await registry.publish('tiny-server', '2.0.0', overStdio('second'));
    const requests = registry.requests.length;
    await gateway.stop();
    await gateway.start();
    client = await gateway.connect('user');
    expect(await get()).toBe('first');
    expect(registry.requests).toHaveLength(requests);
    expect((await server('upgrade', 'tiny')).stdout).toContain('installed at 2.0.0');
    await registry.publish('tiny-server', '3.0.0', 'process.exit(1)');
    expect(await server('upgrade', 'tiny')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('the old one stays'),
    });
    expect(await get()).toBe('second');

    // A host that it was kept from is shown, and one command allows it.
    const site = await webListener((_request, response) => response.end('reached'));
    expect(await get({ url: site.url })).not.toBe('reached');
    await expect.poll(async () => (await server('hosts', 'tiny')).stdout).toMatch(/127\.0\.0\.1 .*blocked/);
    expect((await server('allow', 'tiny', site.address)).code).toBe(0);
    expect(await get({ url: site.url })).toBe('reached');
    expect((await server('allow', 'tiny', '*')).code).toBe(2);

    // Once it is removed, a call that was waiting does not bring it back, and its calls stay on record.
    await gateway.stop();
    await gateway.start({
      config: {
        ...gateway.config,
        policy: { rules: [...ALLOW_ALL.rules, { id: 'ask', effect: 'confirm' }] },
      },
    });
    client = await gateway.connect('user', {
      elicit: async () => (await server('remove', 'tiny')) && ACCEPT,
    });
    expect(await get()).toContain('was not sent');
    expect((await client.listTools()).tools).toEqual([]);
    expect((await gateway.calls({ server: 'tiny' })).length).toBeGreaterThan(1);
  },
);

test.skipIf(!dockerAvailable)(
  'an image may speak stdio or HTTP, and a kill for using too much memory is reported as that',
  async () => {
    const fill = (root) => addProgram(root, process.execPath, '/bin/node');
    const image = await importImage({ name: 'bare-node', changes: ['ENTRYPOINT ["/bin/node"]'], fill });
    const servers = {
      piped: { image, args: ['-e', overStdio('over stdio')], limits: { memoryMb: 128 } },
      web: { image, args: ['-e', OVER_HTTP], http: { port: 3000 } },
    };
    const gateway = await gatewayForTest({
      config: { servers, sandbox: { images: { node: await nodeRunnerImage() } }, policy: ALLOW_ALL },
    });
    const client = await gateway.connect('user');
    for (const _again of [1, 2]) expect(textOf(await client.call('web__get'))).toBe('over HTTP');
    expect(textOf(await client.call('piped__get', { gorge: true }))).toMatch(/128 MB/);
    expect(textOf(await client.call('piped__get'))).toBe('over stdio');
  },
);

test.skipIf(!canStartEngine)(
  'a lost engine shows in status, fails calls, and is used again when it returns',
  async () => {
    const { hostEnv, client: engine, startEngine, stopEngine } = await privateEngine();
    const servers = { tiny: { command: 'node', args: ['-e', overStdio('alive')] } };
    const config = {
      servers,
      sandbox: { images: { node: await nodeRunnerImage(engine) } },
      policy: ALLOW_ALL,
    };
    const gateway = await gatewayForTest({ config, env: hostEnv });
    const client = await gateway.connect('user');
    const get = async () => textOf(await client.call('tiny__get'));
    expect(await get()).toBe('alive');

    await stopEngine();
    await expect
      .poll(() => gateway.server('tiny'))
      .toMatchObject({ state: 'failed', error: expect.stringContaining('engine') });
    expect(await get()).toContain('was not sent');

    await startEngine();
    await expect.poll(get).toBe('alive');
    expect(await gateway.server('tiny')).toMatchObject({ state: 'ready', sandbox: 'docker' });
  },
);
