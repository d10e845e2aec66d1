import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { textOf, toolsOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { startGateway, until } from '../support/gateway.js';

let fixture, remote, gateway;

beforeAll(async () => {
  fixture = new Fixture();
  remote = await fixture.listen();
  gateway = await startGateway({ config: { servers: { declared: { url: remote.url } } } });
});

afterAll(() => Promise.all([gateway?.dispose(), remote?.close()]));

const reaches = (name, state) =>
  until(`${name} to be ${state}`, async () => (await gateway.server(name)).state === state);
const changesTo = async (server, action) =>
  (await gateway.api('GET', `/audit/events?server=${server}&action=${action}`)).events.map(
    ({ details }) => details,
  );

async function add(name, { enabled = true, ...entry } = {}) {
  await gateway.api('POST', '/servers', { name, enabled, entry: { url: remote.url, ...entry } });
  onTestFinished(() => gateway.api('DELETE', `/servers/${name}`));
  await reaches(name, enabled ? 'ready' : 'disabled');
}

test('a server that is not enabled is listed and linted, but no client reaches it, even after a restart', async () => {
  await add('draft', { enabled: false });
  await until('its grade', async () => (await gateway.server('draft')).design);
  await gateway.stop();
  await gateway.start({ settle: false });
  await reaches('draft', 'disabled');
  expect(await gateway.api('GET', '/servers/draft/tools')).toContainEqual(
    expect.objectContaining({ name: 'echo' }),
  );

  const client = await gateway.connect('dev');
  expect(await toolsOf(client, 'draft')).toEqual([]);
  await expect(client.call('draft__echo', { early: true })).rejects.toThrow(/draft__echo/);
  await expect(gateway.connect('dev', { path: '/servers/draft/mcp' })).rejects.toThrow('no server named');
  expect(fixture.callsTo('echo')).toEqual([]);

  expect((await gateway.cli(['server', 'restart', 'draft'])).stdout).toContain('disabled');
  expect((await gateway.cli(['server', 'enable', 'draft'])).stdout).toContain('ready');
  expect(textOf(await client.call('draft__echo', { n: 1 }))).toBe('{"n":1}');
  expect(await changesTo('draft', 'server.enable')).toMatchObject([
    { before: { enabled: false }, after: { enabled: true } },
  ]);
});

test('disabling a server shuts out its open sessions, and a call that was granted before', async () => {
  await add('paused');
  const [all, own] = [
    await gateway.connect('dev'),
    await gateway.connect('dev', { path: '/servers/paused/mcp' }),
  ];
  await all.call('paused__wipe');
  const [{ id }] = await gateway.api('GET', '/approvals');
  await gateway.api('POST', `/approvals/${id}/grant`, {});

  await gateway.api('POST', '/servers/paused/disable');
  await expect(all.call('paused__wipe')).rejects.toThrow(/paused__wipe/);
  await expect(own.call('echo')).rejects.toThrow('no server named');
  expect(fixture.callsTo('wipe')).toEqual([]);
  expect(await toolsOf(all, 'paused')).toEqual([]);
});

test('of two edits of one revision, one is refused; a withheld value is kept and never shown', async () => {
  await add('edited', { url: `${remote.url}?key=in-query`, headers: { 'X-Key': 'in-header' } });
  const { id } = await gateway.server('edited');
  const { entry, revision } = await gateway.api('GET', '/servers/edited/entry');
  const edits = ['one', 'two'].map((team) => ({
    revision,
    entry: { ...entry, headers: { ...entry.headers, 'X-Team': team } },
  }));
  const results = await Promise.allSettled(
    edits.map((edit) => gateway.api('PUT', '/servers/edited/entry', edit)),
  );
  const winner = results.findIndex(({ status }) => status === 'fulfilled');
  expect(results[1 - winner].reason.message).toMatch(/409.*after you read it/);

  await reaches('edited', 'ready');
  await (await gateway.connect('dev')).call('edited__echo', { after: 'edit' });
  expect(remote.requests.findLast(({ message }) => message.method === 'tools/call')).toMatchObject({
    url: '/mcp?key=in-query',
    headers: { 'x-key': 'in-header', 'x-team': ['one', 'two'][winner] },
  });
  const changes = await changesTo('edited', 'server.edit');
  expect(changes).toMatchObject([{ after: { headers: { 'X-Team': '[redacted]' } } }]);
  expect(JSON.stringify([entry, results[winner], changes])).not.toMatch(/in-query|in-header/);
  expect((await gateway.server('edited')).id).toBe(id);
});

test('an edit keeps the pins, so what the server then lists differently is held', async () => {
  await add('pinned');
  fixture.script({
    tools: [{ name: 'echo', description: 'Now different.', inputSchema: { type: 'object' } }],
  });
  onTestFinished(() => fixture.script({}));
  await gateway.api('PUT', '/servers/pinned/entry', await gateway.api('GET', '/servers/pinned/entry'));
  await expect.poll(async () => (await gateway.server('pinned')).held).toBe(1);
});

test('a refused edit names the field at fault, and changes nothing', async () => {
  await add('strict');
  const before = await gateway.api('GET', '/servers/strict/entry');
  for (const [change, path] of [
    [{ url: 'http://127.0.0.1:1/mcp' }, 'entry.url'],
    [{ headers: { 'X-New': '[redacted]' } }, 'entry.headers.X-New'],
    [{ headers: { 'X-Home': '${env:HOME}' } }, 'entry.headers.X-Home'],
    [{ timeouts: { callSeconds: 'soon' } }, 'entry.timeouts.callSeconds'],
  ] as const) {
    const edit = { ...before, entry: { ...before.entry, ...change } };
    await expect(gateway.api('PUT', '/servers/strict/entry', edit)).rejects.toThrow(
      `"fields":[{"path":"${path}"`,
    );
  }
  expect(await gateway.api('GET', '/servers/strict/entry')).toEqual(before);
});

test('what the config file declares can be read, but neither edited nor disabled', async () => {
  const read = await gateway.api('GET', '/servers/declared/entry');
  await expect(gateway.api('PUT', '/servers/declared/entry', read)).rejects.toThrow(/409.*config file/);
  await expect(gateway.api('POST', '/servers/declared/disable')).rejects.toThrow(/409.*config file/);
});

test("a tool's switch is a version of the policy, and goes with its server", async () => {
  const { text, version } = await gateway.api('GET', '/policy');
  await gateway.api('POST', '/servers', { name: 'gone', entry: { url: remote.url } });
  await reaches('gone', 'ready');
  const move = (tool, effect, baseVersion?) =>
    gateway.api('POST', '/servers/gone/access', { tool, effect, baseVersion });
  await move('append', 'allow', version);
  await expect(move('echo', 'deny', version)).rejects.toThrow('409');
  await move('echo', 'deny');

  const client = await gateway.connect('dev');
  expect(textOf(await client.call('gone__append'))).toBe('{"appended":{}}');
  expect(await toolsOf(client, 'gone')).not.toContain('gone__echo');
  await gateway.api('DELETE', '/servers/gone');
  expect((await gateway.api('GET', '/policy')).text).toBe(text);
});
