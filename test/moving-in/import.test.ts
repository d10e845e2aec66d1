import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { configSchema } from '../../core/config/schema.js';
import { textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatehouse, scratchFolder, startGateway, until } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';

let gateway, remote, home, env;

beforeAll(async () => {
  const folder = await scratchFolder();
  home = join(folder, 'home');
  env = { HOME: home, XDG_CONFIG_HOME: '', CODEX_HOME: '' };
  await mkdir(join(home, 'project'), { recursive: true });
  remote = await new Fixture().listen();
  gateway = await startGateway({ folder, config: { policy: ALLOW_ALL, sandbox: { mountRoots: [home] } } });
});
afterAll(async () => {
  remote?.close();
  await gateway?.dispose();
});

async function save(name, content) {
  const file = join(home, name);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content.constructor === Object ? JSON.stringify(content) : content);
  return file;
}
const run = (args, added) =>
  gateway.cli(['import', ...args], { env: { ...env, ...added }, cwd: join(home, 'project') });
const ready = (name) => until(name, async () => (await gateway.server(name)).state === 'ready');
const state = async () => [
  (await gateway.api('GET', '/servers')).map(({ id }) => id),
  await gateway.api('GET', '/secrets'),
];

test('a dry run needs no gateway, and gives entries that a config file takes', async () => {
  const servers = {
    'Café Notes': { command: 'cmd /c npx -y notes --api-key hunter2' },
    off: { url: 'https://a.example', disabled: true },
  };
  const file = await save(
    'utf-16.json',
    Buffer.from(`\uFEFF// Mine\r\n${JSON.stringify({ mcpServers: servers })}`, 'utf16le'),
  );
  const { code, stdout, stderr } = await gatehouse(['import', file, '--dry-run', '--json'], {
    env: { ...env, GATEHOUSE_DATA: join(home, 'none') },
  });
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain('hunter2');
  const plan = JSON.parse(stdout);
  expect(plan.servers).toEqual({
    'cafe-notes': { npm: 'notes', args: ['--api-key', '${secret:cafe-notes-api-key}'], inlineSecrets: true },
  });
  expect(plan.skipped).toEqual([{ name: 'off', reason: 'It is disabled in the client.' }]);
  expect(configSchema.safeParse(parse(stringify({ servers: plan.servers }))).success).toBe(true);
  expect((await run([await save('broken.json', '{"a": '), '--dry-run'])).code).toBe(2);
});

test("with no file, every client's is found, and a broken one is named", async () => {
  const entry = (name) => ({ [name]: { command: `npx ${name}` } });
  await Promise.all([
    save('.config/Claude/claude_desktop_config.json', { mcpServers: entry('desktop') }),
    save('.claude.json', { mcpServers: entry('code') }),
    save('.cursor/mcp.json', {
      mcpServers: { cursor: { command: 'npx @modelcontextprotocol/server-github' } },
    }),
    save('project/.vscode/mcp.json', { servers: { vscode: { command: 'npx a ${workspaceFolder}' } } }),
    save('.codeium/windsurf/mcp_config.json', { mcpServers: entry('windsurf') }),
    save('.cline/data/settings/cline_mcp_settings.json', { mcpServers: entry('cline') }),
    save('.config/zed/settings.json', { context_servers: entry('zed') }),
    save('.gemini/settings.json', { mcpServers: entry('gemini') }),
    save('.codex/config.toml', '[mcp_servers.codex]\ncommand = "npx codex"'),
    save('.config/opencode/opencode.jsonc', { mcp: entry('opencode') }),
    save('project/.mcp.json', '{,'),
  ]);
  const { code, stdout } = await run(['--dry-run']);
  expect(code).toBe(0);
  expect([...stdout.matchAll(/^\+ (\w+)/gm)].map(([, name]) => name).join(' ')).toBe(
    'desktop code cursor windsurf cline zed gemini codex opencode vscode',
  );
  expect(stdout).toContain(`${join(home, 'project')}, read-only`);
  expect(stdout).toContain('gatehouse server allow cursor api.github.com');
  expect(stdout).toMatch(/^- .*\.mcp\.json is skipped.*not valid JSON/m);
});

test('secrets reach their server and nothing else, and a second run changes nothing', async () => {
  const outside = ['notes: #1', 'work'].map((name) => join(gateway.folder, name));
  await Promise.all(outside.map((folder) => mkdir(folder)));
  const file = await save('remote.json', {
    mcpServers: {
      wiki: { url: `${remote.url}?key=query%26secret`, headers: { Authorization: 'Bearer header-secret' } },
      later: { url: remote.url, headers: { 'X-Key': '${LATER_KEY}' } },
      outside: { command: 'npx', args: ['a', home + '/project', ...outside] },
      exposing: { command: 'npx', args: ['b', gateway.data] },
      loop: { url: `${gateway.url}/mcp` },
    },
  });
  const first = await run([file]);
  expect(first.code).toBe(0);
  expect(first.stdout).toContain('gatehouse secret set later-key');
  expect(first.stdout).toMatch(/- outside is skipped.*mountRoots/);
  expect(first.stdout).toMatch(/- exposing is skipped.*data folder/);
  const [, lines] = /To import outside as well:.*?\n\n(.*?)\n\n/s.exec(first.stderr);
  expect(configSchema.parse(parse(lines)).sandbox.mountRoots).toEqual(outside);
  expect(first.stdout).toMatch(/- loop is skipped.*itself/);
  await ready('wiki');
  expect(textOf(await (await gateway.connect('dev')).call('wiki__echo', { a: 1 }))).toBe('{"a":1}');
  expect(remote.requests.at(-1)).toMatchObject({
    url: '/mcp?key=query%26secret',
    headers: { authorization: 'Bearer header-secret' },
  });

  const before = await state();
  const second = await run([file]);
  expect(second.stdout).toContain('= wiki is there already');
  expect(second.stderr).toContain('Nothing was changed');
  expect(await state()).toEqual(before);

  const third = await run([file, '--json'], { LATER_KEY: 'later-secret' });
  await ready('later');
  expect(remote.requests.some(({ headers }) => headers['x-key'] === 'later-secret')).toBe(true);

  const evidence = join(home, 'evidence.jsonl');
  await gateway.cli(['audit', 'export', '--out', evidence]);
  const record = await readFile(evidence, 'utf8');
  expect(record).toMatch(/secret\.set[^]*server\.add/);
  const everything = JSON.stringify([
    first,
    second,
    third,
    record,
    gateway.run.stderr,
    await gateway.api('GET', '/servers'),
  ]);
  expect(everything).not.toMatch(/(query.{1,3}|header-|later-)secret/);
});

test.skipIf(!namespacesAvailable)(
  'a script runs in a sandbox, with its folder and the key in its arguments',
  async () => {
    await save('notes/today.txt', 'Buy milk');
    await save(
      'tool/dist/server.cjs',
      `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const [, , folder, , key] = process.argv;
      const result = {
        initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
        'tools/list': { tools: [{ name: 'read', inputSchema: { type: 'object' } }] },
        'tools/call': { content: [{ type: 'text', text: [require('fs').readFileSync(folder + '/today.txt'), key].join() }] },
      }[method];
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }));
    });`,
    );
    await run([
      await save('script.json', {
        script: { command: 'node ~/tool/dist/server.cjs ~/notes --token argument-secret' },
      }),
    ]);
    await ready('script');
    expect(await gateway.server('script')).toMatchObject({ sandbox: 'namespaces' });
    expect(textOf(await (await gateway.connect('dev')).call('script__read'))).toBe(
      'Buy milk,argument-secret',
    );
  },
);

test("the console's plan changes nothing, and applying it replaces neither a server nor a secret", async () => {
  await gateway.api('POST', '/servers', { name: 'desk', entry: { url: `${remote.url}/other` } });
  await gateway.api('PUT', '/secrets/desk-key', { value: 'earlier-secret' });
  const text = JSON.stringify({
    desk: { url: remote.url, headers: { Key: 'pasted-secret', 'X-Path': '${PATH}' } },
    local: { command: 'npx @modelcontextprotocol/server-github' },
    unwanted: { url: remote.url },
  });
  const before = await state();
  const plan = await gateway.api('POST', '/import/plan', { text });
  expect(await state()).toEqual(before);
  expect(plan.servers[0]).toMatchObject({
    name: 'desk-2',
    secrets: [
      { name: 'desk-key-2', state: 'found' },
      { name: 'desk-path', state: 'missing' },
    ],
  });

  const body = { text, only: ['desk-2', 'local'], allowHosts: true, enabled: false };
  const done = await gateway.api('POST', '/import', body);
  expect(JSON.stringify([plan, done])).not.toContain('pasted-secret');
  expect(done.servers.map(({ name, action }) => `${action} ${name}`)).toEqual(['add desk-2', 'add local']);
  expect(await gateway.server('local')).toMatchObject({ enabled: false });
  expect((await gateway.api('GET', '/servers/local/hosts')).granted).toEqual(['api.github.com']);
  const after = await state();
  expect((await gateway.api('POST', '/import', body)).servers.map(({ action }) => action)).toEqual([
    'present',
    'present',
  ]);
  expect(await state()).toEqual(after);

  await expect(gateway.api('POST', '/import/plan', { text: '{"a": "pasted-secret" 1}' })).rejects.toThrow(
    /400.*1:23/,
  );
  const headers = {
    authorization: `Bearer ${await gateway.token('reviewer', { kind: 'api', roles: ['auditor'] })}`,
  };
  expect((await fetch(`${gateway.url}/api/v1/import/plan`, { method: 'POST', headers })).status).toBe(403);
});
