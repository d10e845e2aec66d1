import { chmod, lstat, mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatehouse, startGateway } from '../support/gateway.js';

let gateway, home, env;

beforeAll(async () => {
  gateway = await startGateway({ config: { policy: ALLOW_ALL, servers: { lab: new Fixture().entry() } } });
  home = join(gateway.folder, 'home');
  env = { HOME: home, XDG_CONFIG_HOME: '', CODEX_HOME: '' };
  await mkdir(join(home, '.cursor'), { recursive: true });
});
afterAll(() => gateway?.dispose());

const run = (...args) => gateway.cli(['connect', ...args], { env });

test('--write adds a working entry, keeps the rest, a link and a backup, and is done only once', async () => {
  const old = '{\r\n  // Mine\r\n  "mcpServers": {\r\n    "a": {"command": "a"},\r\n  },\r\n}';
  const [file, real] = [join(home, '.cursor/mcp.json'), join(home, 'dotfiles.json')];
  await writeFile(real, old);
  await chmod(real, 0o640);
  await symlink(real, file);

  const { code, stdout, stderr } = await run('cursor', '--write');
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain('gth_');
  const written = await readFile(file, 'utf8');
  expect(written.replace(/\r\n {4}"gatehouse": \{.*?\r\n {4}\},/s, '')).toBe(old);
  expect(await readFile(`${file}.bak`, 'utf8')).toBe(old);
  expect([(await lstat(file)).isSymbolicLink(), (await stat(real)).mode & 0o777]).toEqual([true, 0o640]);
  const { url, headers } = parse(written).mcpServers.gatehouse;
  const client = await gateway.connect('me', { token: headers.Authorization.replace('Bearer ', '') });
  expect([url, textOf(await client.call('lab__echo'))]).toEqual([`${gateway.url}/mcp`, '{}']);

  const tokens = (await gateway.api('GET', '/tokens')).length;
  expect(JSON.parse((await run('cursor', '--write', '--json')).stdout)).toMatchObject({
    changed: false,
    backup: null,
  });
  expect(await gateway.api('GET', '/tokens')).toHaveLength(tokens);
  await run('cursor', '--write', '--url', 'https://other.example');
  expect(await readFile(file, 'utf8')).not.toContain('gth_');
  expect((await readdir(join(home, '.cursor'))).sort()).toEqual([
    'mcp.json',
    'mcp.json.2.bak',
    'mcp.json.bak',
  ]);
});

test("Claude Desktop's new file is private, and its entry reaches a toolset through the bridge", async () => {
  await gateway.api('POST', '/toolsets', { name: 'few', entry: { tools: ['lab__echo'] } });
  const { stderr } = await run('claude-desktop', '--write', '--toolset', 'few', '--user', 'dev');
  expect(stderr).not.toContain('Warning');
  const file = join(home, '.config/Claude/claude_desktop_config.json');
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  const client = await connect(JSON.parse(await readFile(file, 'utf8')).mcpServers.gatehouse);
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['lab__echo']);
});

test('a snippet needs no gateway, and never holds an api token', async () => {
  const alone = {
    env: { ...env, GATEHOUSE_URL: 'https://gateway.example', GATEHOUSE_TOKEN: gateway.adminToken },
  };
  const { stdout } = await gatehouse(['connect', 'codex', '--toolset', 'few', '--compact'], alone);
  expect(stdout).toBe(
    '[mcp_servers.gatehouse]\nurl = "https://gateway.example/toolsets/few/mcp?mode=compact"\nhttp_headers = { Authorization = "Bearer YOUR_TOKEN" }\n',
  );
  expect((await run('zed', '--token', gateway.adminToken)).code).toBe(2);
});

test('a wrong name or a broken file is explained, and nothing is touched', async () => {
  expect(await run('cursr')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "cursor"?'),
  });
  expect((await run('zed', '--toolset', 'fwe')).stderr).toContain('no toolset named "fwe"');
  const file = join(home, 'broken.json');
  await writeFile(file, '{"servers": {');
  expect(await run('vscode', '--write', '--file', file)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${file}:1:14`),
  });
  expect(await readFile(file, 'utf8')).toBe('{"servers": {');
});

test('anyone who is signed in gets the snippets', async () => {
  const headers = { authorization: `Bearer ${await gateway.token('dev', { kind: 'api' })}` };
  const get = (query) =>
    fetch(`${gateway.url}/api/v1/connect?${new URLSearchParams(query).toString()}`, { headers });
  const path = '/toolsets/few/mcp?mode=compact';
  const { snippets, tokenPlaceholder } = await (await get({ path })).json();
  expect(
    snippets.filter(({ text }) => text.includes(gateway.url + path) && text.includes(tokenPlaceholder)),
  ).toHaveLength(10);
  expect(await (await get({ auth: 'oauth' })).text()).not.toContain(tokenPlaceholder);
  expect((await get({ path: '@other.example/mcp' })).status).toBe(400);
});
