import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readServerJson } from '../../core/server-json/read.js';
import { OAuthClient, signedIn, changeUser } from '../sign-in/support.js';
import { npmPackage, PROVIDED, row, seedCatalog, startSource } from '../support/catalog.js';
import { dumpTables } from '../support/database.js';
import { factSources } from '../support/fact-sources.js';
import { Fixture } from '../support/fixture.js';
import { ROOT, startGateway, until } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { npmRegistry } from '../support/npm-registry.js';

const MARKER = 'planted-marker-4417';
const NAME = 'io.github.acme/notes';
const outbound = { allow_host: ['api.example.com'], allow_port: [443] };
const notes = (version, official = {}) =>
  row(NAME, {
    version,
    official,
    repository: { url: 'https://github.com/acme/notes', source: 'github' },
    packages: [
      npmPackage('acme-notes', version, {
        environmentVariables: [{ name: 'NOTES_TOKEN', isSecret: true, isRequired: true }],
        packageArguments: [{ type: 'positional', valueHint: 'era', isRequired: true }],
      }),
    ],
    _meta: {
      [PROVIDED]: { 'io.github.stacklok': { 'acme-notes': { permissions: { network: { outbound } } } } },
    },
  });

let gateway, source;

beforeAll(async () => {
  source = await startSource([notes('1.0.0')]);
  const rules = [
    { id: 'everyone', effect: 'allow' },
    { id: 'no-payroll', effect: 'deny', servers: ['payroll'], groups: ['contractors'] },
  ];
  const config = {
    servers: { payroll: new Fixture().entry({ env: { KEY: MARKER } }), wiki: new Fixture().entry() },
    policy: { rules },
    scanner: {
      endpoints: { npm: 'off' },
      sources: { 'official-registry': { url: source.url } },
      crawler: { requestsPerSecond: 1000 },
    },
  };
  gateway = await startGateway({ config });
});
afterAll(() => Promise.all([gateway.dispose(), source.close()]));

describe('/v0.1/servers', () => {
  const get = async (path, token) => {
    const response = await fetch(`${gateway.url}/v0.1/servers${path}`, {
      headers: token && { authorization: `Bearer ${token}` },
    });
    return { status: response.status, body: await response.json() };
  };
  const namesFor = async (token, query = '') =>
    (await get(query, token)).body.servers.map(({ server }) => server.title);

  test('takes an mcp token and no other, and cannot be written to', async () => {
    for (const token of [undefined, gateway.adminToken]) expect((await get('', token)).status).toBe(401);
    const headers = { authorization: `Bearer ${await gateway.token('dev')}` };
    expect((await fetch(`${gateway.url}/v0.1/servers`, { method: 'POST', headers })).status).toBe(404);
  });

  test('lists only what policy and the token let the caller use', async () => {
    const contractor = await gateway.token('contractor', { groups: ['contractors'] });
    expect(await namesFor(await gateway.token('dev'))).toEqual(['payroll', 'wiki']);
    expect(await namesFor(contractor)).toEqual(['wiki']);
    expect(await namesFor(await gateway.token('dev', { servers: ['payroll'] }))).toEqual(['payroll']);
    const [hidden, absent] = await Promise.all(
      ['payroll', 'absent'].map((name) => get(`/local.gatehouse%2F${name}/versions`, contractor)),
    );
    expect([hidden.status, hidden]).toEqual([404, absent]);
  });

  test('takes an OAuth token for /mcp, and none for a single server', async () => {
    const [jar, client] = [await signedIn(gateway, 'editor'), await OAuthClient.register(gateway)];
    expect(await namesFor((await client.signIn(jar)).access_token)).toEqual(['payroll', 'wiki']);
    const narrow = await client.signIn(jar, { resource: `${gateway.url}/servers/wiki/mcp` });
    expect((await get('', narrow.access_token)).status).toBe(401);
  });

  test('updated_since gives what is new to the caller, by a change of their groups too', async () => {
    const token = await gateway.token('hired', { groups: ['contractors'] });
    expect(await namesFor(token, '?updated_since=2020-01-01T00:00:00Z')).toEqual(['wiki']);
    const time = Date.now() + 1;
    await until('the clock', () => Date.now() > time);
    const since = `?updated_since=${new Date(time).toISOString()}`;
    expect(await namesFor(token, since)).toEqual([]);
    await changeUser(gateway, 'hired', { groups: [] });
    expect(await namesFor(token, since)).toEqual(['payroll']);
    expect(await get('?updated_since=yesterday', token)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining('updated_since') },
    });
  });

  test('pages and searches, and gives sound entries that lead to the gateway and tell nothing else', async () => {
    const token = await gateway.token('dev');
    const { body } = await get('?limit=1', token);
    expect(await namesFor(token, `?cursor=${encodeURIComponent(body.metadata.nextCursor)}`)).toEqual([
      'wiki',
    ]);
    expect(await namesFor(token, '?search=WIK')).toEqual(['wiki']);
    expect((await get('?limit=0', token)).status).toBe(400);
    expect((await get('/local.gatehouse%2Fpayroll/versions/latest', token)).body).toEqual(body.servers[0]);
    const { server, forgiven } = readServerJson(body.servers[0].server);
    expect([forgiven, server.remotes[0].url]).toEqual([[], `${gateway.url}/servers/payroll/mcp`]);
    expect(JSON.stringify(body)).not.toMatch(new RegExp(`${MARKER}|stdio|${token}`));
  });
});

test('an admin crawls, imports and searches, and both changes are on record', async () => {
  const search = (...args) => gateway.cli(['catalog', 'search', ...args]);
  expect((await search('notes')).stderr).toContain('The catalog is empty');
  const synced = await gateway.cli(['catalog', 'sync', '--source', 'official-registry']);
  expect(synced).toMatchObject({ code: 0, stdout: expect.stringContaining('1 added') });
  const file = join(gateway.folder, 'saved.json');
  const loud = row('com.example/loud', {
    description: 'Notes \x1b[2J',
    _meta: JSON.parse('{"__proto__": {}}'),
  });
  await writeFile(file, JSON.stringify({ servers: [loud, { server: {} }] }));
  expect(await gateway.cli(['catalog', 'import', file])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Skipped row 2'),
  });

  expect((await search('absent')).stderr).toContain('Try fewer words');
  expect(await search('--min-safety', 'high')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--min-safety.*0 to 100/),
  });
  const { stdout } = await search('notes', '--min-safety', '80');
  expect(stdout).toMatch(
    /SAFETY +QUALITY +START TEST.*\nio\.github\.acme\/notes +1\.0\.0 +npm +100 safe\* +\d+ +untested/,
  );
  expect(stdout).toContain('\\u001b[2J');
  const actions = async () => (await gateway.api('GET', '/audit/events')).events.map(({ action }) => action);
  await expect.poll(actions).toEqual(expect.arrayContaining(['catalog.crawl', 'catalog.import']));
});

test('an auditor can search, but not crawl, import or propose', async () => {
  const headers = {
    authorization: `Bearer ${await gateway.token('auditor', { kind: 'api', roles: ['auditor'] })}`,
  };
  const status = async (method, path) =>
    (await fetch(`${gateway.url}/api/v1/catalog/${path}`, { method, headers })).status;
  expect(await status('GET', 'entries')).toBe(200);
  for (const path of ['crawls', 'uploads', 'proposal']) expect(await status('POST', path)).toBe(403);
});

test.skipIf(!namespacesAvailable)(
  'a server is added unless its review rejects it, is pinned, and is watched from then on',
  async () => {
    const registry = await npmRegistry();
    // The pinned version is not the registry's latest.
    const code = `if (process.env.NOTES_TOKEN) import('/fixtures/stdio.mjs'); else throw new Error('NOTES_TOKEN environment variable is required');`;
    for (const version of ['1.0.0', '2.0.0'])
      await registry.publish('acme-notes', version, code, { license: 'MIT' });
    const facts = await factSources();
    facts.advisories.set('npm acme-notes 2.0.0', [[{ id: 'MAL-2026-1', summary: 'Malicious code' }]]);
    await gateway.stop();
    await gateway.start({
      config: {
        scanner: {
          endpoints: { osv: facts.endpoints.osv },
          crawler: { enrichRequestsPerHour: 60 },
          startTest: { installed: false, catalog: true, exclude: ['example-*'] },
        },
        sandbox: { registries: { npm: registry.url }, mountRoots: [join(ROOT, 'test')] },
      },
    });
    const file = join(gateway.folder, 'server.json');
    await writeFile(file, JSON.stringify(notes('2.0.0').server));
    expect(await gateway.cli(['server', 'add', 'notes', '--server-json', file, '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Review: REJECT[^]*--despite-review/),
    });

    await seedCatalog(gateway, [notes('1.0.0')]);
    await expect
      .poll(() => gateway.api('GET', '/catalog/entries?q=acme'))
      .toMatchObject({ entries: [{ enriched: true, startTest: 'needs-credentials' }] });
    const add = (...more) =>
      gateway.cli([
        'server',
        'add',
        'notes',
        '--catalog',
        NAME,
        '--mount',
        `${join(ROOT, 'test/fixtures')}:/fixtures`,
        ...more,
      ]);
    const lacking = await add('--yes');
    expect(lacking.code).toBe(2);
    expect(lacking.stderr).toMatch(
      /Safety \d+[^]*Quality \d+[^]*Review: [A-Z_]+[^]*needs:\n.*--set era=VALUE\n.*secret set notes\.NOTES_TOKEN/,
    );

    await gateway.api('PUT', '/secrets/notes.NOTES_TOKEN', { value: MARKER.toUpperCase() });
    expect(await add('--set', 'era=legacy')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--yes'),
    });
    const added = await add('--set', 'era=legacy', '--yes', '--json');
    expect(JSON.parse(added.stdout)).toMatchObject({
      state: 'ready',
      source: { reference: 'acme-notes@1.0.0' },
    });
    expect((await gateway.api('GET', '/servers/notes/hosts')).granted).toEqual(['api.example.com:443']);
    expect(added.stderr + (await dumpTables(gateway.databaseUrl))).not.toContain(MARKER.toUpperCase());
    const { safety } = await gateway.api('GET', '/servers/notes/scan');
    expect(safety.flags.map(({ id }) => id)).not.toContain('unverified-publisher');

    for (const status of ['deprecated', 'deprecated', 'deleted'])
      await seedCatalog(gateway, [notes('1.0.0', { status, statusMessage: 'Use 2.0.0' }), notes('2.0.0')]);
    expect(await gateway.api('GET', '/alerts')).toMatchObject([
      { server: 'notes', kind: 'server-deprecated', message: expect.stringContaining('Use 2.0.0') },
      { kind: 'server-update', severity: 'low' },
      { kind: 'server-deleted', severity: 'high' },
    ]);
  },
);
