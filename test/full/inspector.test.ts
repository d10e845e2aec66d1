import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, cleanEnv, ROOT, startGateway } from '../support/gateway.js';
import { installWithNode24 } from '../support/node-24.js';

const VERSION = '2.12.0';
const TOOLS = join(ROOT, `node_modules/.cache/inspector-${VERSION}`);
const NODE_24 = join(TOOLS, 'node_modules/node/bin');

const run = promisify(execFile);

let gateway;

beforeAll(async () => {
  await installWithNode24(TOOLS, `@modelcontextprotocol/inspector@${VERSION}`);
  gateway = await startGateway({ config: { policy: ALLOW_ALL, servers: { lab: new Fixture().entry() } } });
}, 600_000);
afterAll(() => gateway?.dispose());

describe.each([
  ['the URL', 'direct', []],
  ['the stdio bridge', 'bridged', ['--stdio']],
])('the MCP Inspector CLI through %s', (_way, user, flags) => {
  test('lists, calls and reads, with the settings that "connect" wrote', async () => {
    const file = join(gateway.folder, `${user}.json`);
    const env = cleanEnv({ HOME: gateway.folder, PATH: NODE_24 + delimiter + process.env.PATH });
    await gateway.cli(['connect', 'claude-code', '--write', '--file', file, '--user', user, ...flags], {
      env: { HOME: env.HOME },
    });
    expect((await run('node', ['--version'], { env })).stdout).toMatch(/^v24\./);
    const inspect = async (...args) => {
      const command = ['--cli', '--config', file, '--server', 'gatehouse', '--method', ...args];
      return JSON.parse((await run(join(TOOLS, 'node_modules/.bin/mcp-inspector'), command, { env })).stdout);
    };

    expect((await inspect('tools/list')).tools.map(({ name }) => name)).toContain('lab__echo');
    expect(textOf(await inspect('tools/call', '--tool-name', 'lab__strict', '--tool-arg', 'count=3'))).toBe(
      '{"count":3}',
    );
    const [{ uri }] = (await inspect('resources/list')).resources;
    expect((await inspect('resources/read', '--uri', uri)).contents).toMatchObject([{ uri }]);
    expect(await gateway.calls({ actor: user, tool: 'strict' })).toMatchObject([
      { decision: 'allowed', outcome: 'ok' },
    ]);
  }, 180_000);
});
