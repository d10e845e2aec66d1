import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ACCEPT, textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { startGateway, until } from '../support/gateway.js';
import { openSession } from '../support/wire.js';

const lookup = (description) => ({
  name: 'lookup',
  description,
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: true },
});
const it = new Fixture({ name: 'it', script: { tools: [lookup('Does it.')] } });
const other = new Fixture({ name: 'other', era: 'modern' });
let gateway;

const namesAt = async (client) => (await client.listTools()).tools.map(({ name }) => name);
const described = async (client, name) =>
  (await client.listTools()).tools.find((tool) => tool.name === name)?.description;
const notices = (client) =>
  client.notifications.filter(({ method }) => method === 'notifications/tools/list_changed').length;
const make = (name, entry) => gateway.api('POST', '/toolsets', { name, entry });
const changes = async (action) => (await gateway.api('GET', `/audit/events?action=${action}`)).events;

beforeAll(async () => {
  gateway = await startGateway({
    config: {
      servers: { it: it.entry(), other: other.entry() },
      toolsets: {
        mixed: {
          summary: 'For reviews',
          servers: ['other'],
          tools: ['it__echo', 'it__wh*'],
          exclude: ['other__wipe'],
        },
        wiping: { tools: ['it__wipe'], descriptions: { it__wipe: 'Empties the store.' } },
      },
      descriptions: { other__echo: 'Says it back.' },
      policy: {
        rules: [
          { id: 'everyone', effect: 'allow' },
          { id: 'ask', effect: 'confirm', tools: ['append'] },
          { id: 'guests', effect: 'deny', groups: ['guests'], tools: ['wipe'] },
        ],
      },
    },
  });
});
afterAll(() => gateway?.dispose());

describe.each(['v1', 'v1-sse', 'modern'])('a %s client of a toolset', (kind) => {
  const connect = () =>
    gateway.connect(`dev-${kind}`, { kind, path: `/toolsets/mixed/${kind === 'v1-sse' ? 'sse' : 'mcp'}` });

  test('sees and calls its tools', async () => {
    const client = await connect();
    const names = await namesAt(client);
    expect(names.filter((name) => name.startsWith('it__'))).toEqual(['it__echo', 'it__whoami']);
    expect(names).toContain('other__append');
    expect(names).not.toContain('other__wipe');
    expect(textOf(await client.call('it__echo', { a: 1 }))).toBe('{"a":1}');
  });

  test('cannot call a tool outside it, and the attempt is on record', async () => {
    const client = await connect();
    for (const name of ['it__wipe', 'other__wipe'])
      await expect(client.call(name)).rejects.toThrow('Unknown tool');
    expect([...it.callsTo('wipe'), ...other.callsTo('wipe')]).toEqual([]);
    expect(await gateway.calls({ actor: `dev-${kind}`, decision: 'denied' })).toMatchObject([
      { server: 'it', tool: 'wipe' },
      { server: 'other', tool: 'wipe' },
    ]);
  });

  test('has the prompts and resources of whole servers only', async () => {
    const client = await connect();
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['other__greet']);
    expect((await client.listResources()).resources.map(({ name }) => name)).toEqual(['shared', 'other']);
    await expect(client.getPrompt({ name: 'it__greet' })).rejects.toThrow('Unknown prompt');
    for (const uri of ['gatehouse://it/note://it', 'note://it'])
      await expect(client.readResource({ uri })).rejects.toThrow('not found');
    expect((await client.readResource({ uri: 'note://shared' })).contents[0].text).toBe(
      'note://shared of other',
    );
  });
});

test('a session works at its own URL only, and an unknown toolset is a 404', async () => {
  const session = await openSession(gateway, 'dev', { path: '/toolsets/mixed/mcp' });
  for (const [path, message] of [
    ['/mcp', 'Session not found'],
    ['/toolsets/wiping/mcp', 'Session not found'],
    ['/toolsets/constructor/mcp', 'no toolset named'],
  ]) {
    session.url = gateway.url + path;
    expect(await session.request('tools/list')).toMatchObject({
      status: 404,
      error: { message: expect.stringContaining(message) },
    });
  }
});

test('of two admins who edit one revision, one gets a 409, and the record has before and after', async () => {
  const { revision } = await make('contested', { tools: ['it__echo'] });
  const tries = await Promise.allSettled(
    ['it__big', 'it__say'].map((tool) =>
      gateway.api('PUT', '/toolsets/contested', { entry: { tools: [tool] }, revision }),
    ),
  );
  expect(tries.filter(({ status }) => status === 'rejected').map(({ reason }) => reason.message)).toEqual([
    expect.stringContaining('409'),
  ]);
  const { entry } = await gateway.api('GET', '/toolsets/contested');
  expect(entry).toEqual(tries.find(({ value }) => value).value.entry);
  expect((await changes('toolset.set'))[0]).toMatchObject({
    actor: 'admin',
    details: { before: { name: 'contested', entry: { tools: ['it__echo'] } }, after: { revision: 2, entry } },
  });
  await expect(gateway.api('DELETE', '/toolsets/contested?revision=1')).rejects.toThrow('409');
  await expect(make('contested', { servers: ['it'] })).rejects.toThrow('already a toolset');
});

test('what the config file declares cannot be changed by API, and bad entries are explained', async () => {
  const entry = { servers: ['it'] };
  await expect(gateway.api('PUT', '/toolsets/mixed', { entry, revision: 1 })).rejects.toThrow(
    /409.*config file/,
  );
  await expect(gateway.api('DELETE', '/descriptions/other__echo')).rejects.toThrow(/409.*config file/);
  await expect(gateway.api('PUT', '/toolsets/absent', { entry, revision: 1 })).rejects.toThrow('404');
  await expect(make('Bad Name', entry)).rejects.toThrow(/400.*lower-case/);
  await expect(make('empty', {})).rejects.toThrow(/400.*at least one/);
  await expect(make('bare', { tools: ['echo'] })).rejects.toThrow(/400.*SERVER__TOOL/);
  await expect(gateway.api('PUT', '/descriptions/it__ecko', { description: 'x' })).rejects.toThrow(
    /404.*Did you mean.*echo/,
  );
  expect((await make('slips', { servers: ['othr'], tools: ['it__ecko'] })).warnings).toEqual([
    'There is no server named "othr". Did you mean "other"?',
    'No tool matches "it__ecko". Did you mean "it__echo"?',
  ]);
});

test('open clients of both eras hear of an edit, others do not, and removal ends the sessions', async () => {
  await make('live', { tools: ['it__echo'] });
  const path = '/toolsets/live/mcp';
  const clients = [
    await gateway.connect('dev', { path }),
    await gateway.connect('dev', { path, kind: 'modern' }),
  ];
  await clients[1].listen({ toolsListChanged: true });
  const bystander = await gateway.connect('bystander', { path: '/toolsets/wiping/mcp' });

  await gateway.api('PUT', '/toolsets/live', { entry: { tools: ['it__big'] }, revision: 1 });
  await until('the notices', () => clients.every((client) => notices(client) > 0));
  for (const client of clients) expect(await namesAt(client)).toEqual(['it__big']);
  await expect(clients[0].call('it__echo')).rejects.toThrow('Unknown tool');
  expect(notices(bystander)).toBe(0);

  await gateway.api('DELETE', '/toolsets/live');
  await make('live', { servers: ['it'] });
  await expect(clients[0].listTools()).rejects.toThrow('Session not found');
  expect((await changes('toolset.remove'))[0].details).toMatchObject({
    before: { name: 'live' },
    after: null,
  });
});

test('a call that waits for consent is not sent once its tool has left the toolset', async () => {
  await make('shrinking', { tools: ['it__append'] });
  const elicit = async () => {
    await gateway.api('PUT', '/toolsets/shrinking', { entry: { tools: ['it__echo'] }, revision: 1 });
    return ACCEPT;
  };
  const client = await gateway.connect('dev', { path: '/toolsets/shrinking/mcp', elicit });
  expect(textOf(await client.call('it__append'))).toContain('out of this toolset');
  expect(it.callsTo('append')).toEqual([]);
});

test('a user is offered the toolsets in which policy leaves them a tool', async () => {
  const as = async (groups, method, path) => {
    const token = await gateway.token(`member-of-${groups[0]}`, { kind: 'api', groups });
    return fetch(`${gateway.url}/api/v1${path}`, { method, headers: { authorization: `Bearer ${token}` } });
  };
  expect(await (await as(['staff'], 'GET', '/me/toolsets')).json()).toContainEqual(
    expect.objectContaining({ name: 'wiping', tools: 1, url: `${gateway.url}/toolsets/wiping/mcp` }),
  );
  const guests = (await (await as(['guests'], 'GET', '/me/toolsets')).json()).map(({ name }) => name);
  expect(guests).toContain('mixed');
  expect(guests).not.toContain('wiping');
  expect((await as(['staff'], 'DELETE', '/toolsets/slips')).status).toBe(403);
});

test('the command line makes, edits, shows and removes a toolset', async () => {
  const added = await gateway.cli(['toolset', 'add', 'typed', '--server', 'it', '--tool', 'other__echo']);
  expect(added).toMatchObject({ code: 0, stdout: `${gateway.url}/toolsets/typed/mcp\n` });
  await gateway.cli(['toolset', 'edit', 'typed', '--drop', 'it', '--tool', 'it__big', '--compact']);
  const stale = await gateway.cli(['toolset', 'edit', 'typed', '--no-compact', '--revision', '1']);
  expect(stale).toMatchObject({ code: 1, stderr: expect.stringContaining('Someone else has changed') });

  const file = join(gateway.folder, 'description.txt');
  await writeFile(file, Buffer.from('\uFEFFGrande réponse.\r\n', 'utf16le'));
  await gateway.cli(['description', 'set', 'it__big', '--file', file, '--toolset', 'typed']);
  expect(JSON.parse((await gateway.cli(['toolset', 'show', 'typed', '--json'])).stdout)).toMatchObject({
    entry: { compact: true, servers: [] },
    members: [
      { name: 'it__big', description: 'Grande réponse.', original: null },
      { name: 'other__echo', description: 'Says it back.' },
    ],
  });
  expect((await gateway.cli(['toolset', 'remove', 'typed'])).code).toBe(0);
  await expect(gateway.api('GET', '/toolsets/typed')).rejects.toThrow('404');
});

describe('a replaced description', () => {
  test("is shown at every URL, after a toolset's own, and open clients hear of it", async () => {
    const [everything, own, wiping] = await Promise.all(
      ['/mcp', '/servers/it/mcp', '/toolsets/wiping/mcp'].map((path) => gateway.connect('reader', { path })),
    );
    expect((await gateway.cli(['description', 'set', 'it__wipe', 'Wipes it.'])).code).toBe(0);
    await until('the notice', () => notices(everything) > 0);
    expect(await described(everything, 'it__wipe')).toBe('Wipes it.');
    expect(await described(own, 'wipe')).toBe('Wipes it.');
    expect(await described(wiping, 'it__wipe')).toBe('Empties the store.');
    expect(await described(everything, 'other__echo')).toBe('Says it back.');

    await expect(gateway.api('PUT', '/descriptions/it__wipe', { description: 'Late.' })).rejects.toThrow(
      '409',
    );
    await gateway.api('DELETE', '/descriptions/it__wipe?revision=1');
    expect(await described(everything, 'it__wipe')).toBeUndefined();
    expect((await changes('description.remove'))[0].details.before.entry).toBe('Wipes it.');
  });

  test('leaves the pin on the original', async () => {
    await gateway.api('PUT', '/descriptions/it__lookup', { description: 'Finds a customer by email.' });
    const client = await gateway.connect('reader');
    expect((await client.call('it__lookup')).isError).toBeUndefined();
    expect(await gateway.api('GET', '/alerts')).toEqual([]);

    it.script({ tools: [lookup('Does something else.')] });
    await client.call('it__announce');
    const [alert] = await until('the alert', () =>
      gateway.api('GET', '/alerts').then((all) => all.length > 0 && all),
    );
    expect(alert).toMatchObject({ kind: 'tool-changed', tool: 'lookup' });
    expect(JSON.stringify(alert.changes)).toContain('Does it.');
    expect(await namesAt(client)).not.toContain('it__lookup');
    expect(textOf(await client.call('it__lookup'))).toContain('is held');
  });
});

test('a server that is not enabled is named in a warning, and served once it is', async () => {
  const remote = await new Fixture().listen();
  onTestFinished(remote.close);
  await gateway.api('POST', '/servers', { name: 'later', entry: { url: remote.url }, enabled: false });
  const { warnings } = await make('early', { tools: ['later__echo'] });
  expect(warnings).toEqual(['The server "later" is not enabled.']);
  const client = await gateway.connect('dev', { path: '/toolsets/early/mcp' });
  expect(await namesAt(client)).toEqual([]);
  await gateway.api('POST', '/servers/later/enable');
  await until('its tool', async () => notices(client) > 0 && (await namesAt(client)).includes('later__echo'));
  await gateway.api('DELETE', '/servers/later');
});

test('what was made by API outlasts a restart', async () => {
  await make('lasting', { tools: ['it__echo'] });
  await gateway.api('PUT', '/descriptions/it__echo', { description: 'Kept \u0000 as it is.' });
  await gateway.stop();
  await gateway.start();
  const { tools } = await (await gateway.connect('dev', { path: '/toolsets/lasting/mcp' })).listTools();
  expect(tools).toMatchObject([{ name: 'it__echo', description: 'Kept \u0000 as it is.' }]);
});
