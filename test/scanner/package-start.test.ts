import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { runStartTest } from '../../scanner/probe/start-test.js';
import { createHarness, type Mechanism, processesWith } from '../sandbox/harness.js';
import { webListener } from '../sandbox/listeners.js';
import { dockerAvailable } from '../support/docker.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { npmRegistry } from '../support/npm-registry.js';
import { pythonAvailable, pythonIndex } from '../support/python.js';
import { repliesWith, stdioServer, tool } from './small-server.js';

const READER = repliesWith([tool('read')]);

async function setUp(
  mechanism: Mechanism = 'bubblewrap',
  { registries = {}, hostEnv = {}, driver = '' } = {},
) {
  const registry = await npmRegistry();
  driver ||= mechanism === 'Docker' ? 'docker' : 'namespaces';
  const harness = await createHarness(mechanism, {
    settings: { driver, registries: { npm: registry.url, ...registries } },
    hostEnv,
  });
  async function startTest(target = {}, options = {}) {
    const notes = {
      serverId: 'server-1',
      name: 'notes',
      source: { kind: 'npm', reference: 'notes' },
      args: [],
    };
    const tested = await runStartTest(
      { ...notes, ...target },
      {
        chosenBy: 'admin',
        settings: scannerSettingsSchema.parse({}).startTest,
        sandboxes: harness.sandboxes,
        hostEnv: {},
        signal: new AbortController().signal,
        ...options,
      },
    );
    return { ...tested.startTest, tools: tested.listed?.tools };
  }
  return { ...harness, registry, startTest };
}

const verdict = (outcome: string, reason: string) => ({ outcome, reason: expect.stringContaining(reason) });

describe.skipIf(!namespacesAvailable)('in namespaces', () => {
  test.each([
    ['verified', 'listed its tools', stdioServer(READER, 'console.log("Starting up")'), {}],
    ['needs-credentials', 'NOTES_API_KEY is required', 'throw new Error("NOTES_API_KEY is required")', {}],
    ['failed', 'exited with code 1. It said: "TypeError: ', 'null.notes', {}],
    ['failed', 'advertises tools but cannot list them', stdioServer({ initialize: READER.initialize }), {}],
    ['failed', 'has no program to run', '', { bin: undefined }],
    ['unsupported', 'has several programs', '', { bin: { one: 'index.js', two: 'package.json' } }],
    ['unsupported', 'EBADPLATFORM', '', { os: ['win32'] }],
  ])('%s: %s', async (outcome, reason, code, manifest) => {
    const { registry, startTest } = await setUp();
    await registry.publish('notes', '1.0.0', code, manifest);
    expect(await startTest()).toMatchObject(verdict(outcome, reason));
  });

  test('one that hangs fails, and is not left running', async () => {
    const { registry, startTest, home } = await setUp();
    await registry.publish('notes', '1.0.0', 'setInterval(() => {}, 1000)');
    const marker = `marker${home}`;
    expect(await startTest({ args: [marker] }, { seconds: 1 })).toMatchObject(
      verdict('failed', 'within 1 s'),
    );
    expect(await processesWith(marker)).toEqual([]);
  });

  test('a package that does not exist fails, but a registry that is down proves nothing', async () => {
    const { registry, startTest } = await setUp();
    expect(await startTest()).toMatchObject(verdict('failed', 'status 404'));
    registry.close();
    expect(await startTest()).toMatchObject(verdict('unsupported', 'could not be reached'));
  });

  test('a path that the test does not mount is no failure of the server', async () => {
    const { registry, startTest } = await setUp();
    await registry.publish(
      'notes',
      '1.0.0',
      stdioServer(READER, 'require("fs").readdirSync(process.argv[2])'),
    );
    expect(await startTest({ args: ['/workspace'] })).toMatchObject(
      verdict('verified', 'in place of its paths'),
    );
    await registry.publish(
      'notes',
      '2.0.0',
      stdioServer(READER, 'require("fs").readFileSync(process.argv[2])'),
    );
    expect(await startTest({ args: ['/workspace/notes.db'] })).toMatchObject(
      verdict('unsupported', 'does not mount'),
    );
  });

  test.skipIf(!pythonAvailable)('a Python package is installed, run and judged', async () => {
    const index = await pythonIndex('password');
    await index.publish('notes', '1.0', 'import os; os.environ["NOTES_API_KEY"]');
    const answer = `{"jsonrpc": "2.0", "id": m["id"], **json.loads(${JSON.stringify(JSON.stringify(READER))})[m["method"]]}`;
    await index.publish(
      'notes',
      '2.0',
      `import json, sys; [print(json.dumps(${answer}), flush=True) for m in map(json.loads, sys.stdin) if "id" in m]`,
    );
    const { startTest } = await setUp('bubblewrap', { registries: { pypi: index.url } });
    const source = { kind: 'pypi', reference: 'notes' };
    expect(await startTest({ source })).toMatchObject({ outcome: 'verified', listed: { tools: 1 } });
    expect(await startTest({ source, installed: { name: 'notes', version: '1.0' } })).toMatchObject(
      verdict('needs-credentials', 'NOTES_API_KEY'),
    );
  });
});

describe.each([
  ['bubblewrap', namespacesAvailable],
  ['Docker', dockerAvailable],
] as const)('with %s', (mechanism, available) => {
  test.skipIf(!available)(
    "the copy has no secret, file or network, and leaves the server's own install",
    async () => {
      const { registry, startTest, prepare, launch, folder, options } = await setUp(mechanism, {
        hostEnv: { HOST_SECRET: 'marker' },
      });
      const { port, sockets } = await webListener();
      const file = join(await folder('private', { key: 'marker' }), 'key');
      const snoop = `
      const seen = { env: process.env, file: require('fs').existsSync(${JSON.stringify(file)}) };
      replies['tools/list'].result.tools[0].description = JSON.stringify(seen);
      require('net').connect(${port}, '127.0.0.1').on('error', () => {});`;
      await registry.publish('notes', '1.0.0', stdioServer(READER, snoop));
      const own = await prepare({ npm: 'notes' });
      const running = await launch(own);

      const { outcome, tools } = await startTest({ installed: own.installation });
      expect(outcome).toBe('verified');
      expect(tools[0].description).toContain('"file":false');
      expect(tools[0].description).not.toContain('marker');
      expect(sockets).toEqual([]);
      expect(await readdir(join(options.dataDir, 'sandbox/installs'))).toEqual(['server-1']);
      running.stdin.write('{"id":1,"method":"tools/list"}\n');
      expect(String((await running.stdout[Symbol.asyncIterator]().next()).value)).toContain('"read"');
    },
  );
});

test('with no sandbox nothing is installed or run', async () => {
  const { registry, startTest } = await setUp('bubblewrap', { driver: 'docker' });
  await registry.publish('notes', '1.0.0', stdioServer(READER));
  expect(await startTest()).toMatchObject(verdict('unsupported', 'Docker cannot be used'));
  expect(registry.requests).toEqual([]);
});

test('an image is not tested', async () => {
  const { startTest } = await setUp();
  expect(await startTest({ source: { kind: 'image', reference: 'example.com/notes' } })).toMatchObject(
    verdict('unsupported', 'not images'),
  );
});
