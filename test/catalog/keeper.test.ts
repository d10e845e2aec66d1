import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { connectionFromUrl, openDatabase } from '../../core/db/database.js';
import { catalogQuerySchema } from '../../core/model/catalog.js';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { Desk } from '../../scanner/catalog/desk.js';
import { standingOf } from '../../scanner/catalog/standing.js';
import { npmPackage, PROVIDED, row, rows, startSource } from '../support/catalog.js';
import { createDatabase } from '../support/database.js';
import { daysAgo, ENDPOINTS_OFF, factSources } from '../support/fact-sources.js';

const log = pino({ level: 'silent' });
let database;
const sql = async (text, values?) => (await database.pool.query(text, values)).rows;

beforeAll(async () => void (database = await openDatabase(connectionFromUrl(await createDatabase()), log)));
afterAll(() => database.close());
beforeEach(() =>
  sql(
    ['listings', 'entries', 'findings', 'runs', 'memos']
      .map((table) => `DELETE FROM catalog_${table};`)
      .join('') + 'DELETE FROM scan_facts',
  ),
);

/** The catalog with no clock: a test says when it works. */
function catalogWith({ crawler, ...scanner } = {}, installed = []) {
  const settings = scannerSettingsSchema.parse({
    endpoints: ENDPOINTS_OFF,
    ...scanner,
    crawler: { requestsPerSecond: 1000, enrichRequestsPerHour: 0, ...crawler },
  });
  const [lifetime, notices] = [new AbortController(), []];
  const watcher = { installed: () => installed, notify: async (notice) => void notices.push(notice) };
  const desk = new Desk({
    database,
    settings,
    hostEnv: {},
    log,
    watcher,
    signal: lifetime.signal,
    wake() {},
  });
  onTestFinished(() => desk.close());
  const work = () => desk.keeper.work();
  const put = async (all, page = {}) => {
    const { id } = await desk.beginUpload();
    const observedAt = new Date().toISOString();
    await desk.upload(id, {
      source: 'official-registry',
      format: 'registry',
      origin: 'test',
      observedAt,
      rows: all,
      ...page,
    });
    await desk.endUpload(id);
    await work();
    return desk.run(id);
  };
  const search = async (query = {}) => (await desk.search(catalogQuerySchema.parse(query))).entries;
  const names = async (query = {}) => (await search(query)).map(({ name }) => name);
  return { desk, work, put, search, names, notices, lifetime };
}

async function official(initial) {
  const source = await startSource(initial);
  onTestFinished(source.close);
  return { source, sources: { 'official-registry': { url: source.url } } };
}

const DOCKER = { source: 'docker-catalog', format: 'docker' };

describe('an import', () => {
  test('skips and reports a bad row, forgives a flawed one, and changes nothing the second time', async () => {
    const { put, search } = catalogWith({ crawler: { exclude: ['*/banned'] } });
    const flawed = row('com.example/flawed', {
      $schema: '',
      repository: {},
      description: 'a\0b\ud800',
      official: { publishedAt: '0000-01-01' },
    });
    const all = [
      row('com.example/a'),
      null,
      { server: { version: '1' } },
      flawed,
      row('com.example/banned'),
      row('x'.repeat(400)),
    ];
    expect((await put(all)).import).toMatchObject({
      added: 2,
      skipped: 4,
      problems: ['not a JSON object', 'no name', 'exclusion list', 'longer than'].map((text) => ({
        reason: expect.stringContaining(text),
      })),
    });
    const before = await search();
    expect((await put(all)).import).toMatchObject({ added: 0, changed: 0, unchanged: 2 });
    expect([before.length, await search()]).toEqual([2, before]);
  });

  test('tracks versions and status, and an older artifact undoes nothing', async () => {
    const { put, search, desk } = catalogWith();
    const version = (text, more = {}) => row('com.example/a', { version: text, official: more });
    const old = [version('1.9.0'), version('1.10.0')];
    await put(old);
    expect(await search()).toMatchObject([{ version: '1.10.0' }]);
    await put([
      version('1.10.0', { status: 'deleted', updatedAt: daysAgo(1) }),
      version('1.9.0', { status: 'deprecated', updatedAt: daysAgo(1) }),
    ]);
    await put(old);
    expect(await desk.open('com.example/a')).toMatchObject({
      version: '1.9.0',
      status: 'deprecated',
      versions: [{ status: 'deprecated' }, { status: 'deleted' }],
    });
    await expect(desk.propose({ entry: 'com.example/a', version: '1.10.0' })).rejects.toThrow('as deleted');
  });

  test('joins sources as they arrive, and takes absence from Docker for removal', async () => {
    const { put, search, desk } = catalogWith();
    const entry = {
      image: 'mcp/notes',
      upstream: 'https://github.com/acme/notes',
      metadata: { githubStars: 900 },
    };
    await put([{ id: 'notes', entry }], DOCKER);
    const [{ id }] = await search();
    const repository = { url: entry.upstream };
    await put([row('io.github.acme/notes', { repository }), row('io.github.stranger/copy', { repository })]);
    const [joined, copy] = await search();
    expect([joined.sources, copy.sources]).toEqual([
      ['official-registry', 'docker-catalog'],
      ['official-registry'],
    ]);
    expect(joined.quality).toBeGreaterThan(copy.quality);
    expect((await desk.open(id)).claims).toMatchObject([
      { verifiedNamespace: 'io.github.acme' },
      { stars: 900, origin: 'test' },
    ]);
    expect((await desk.open(copy.id)).claims).toMatchObject([{ repositoryVouched: false }]);

    const emptied = await put([], { ...DOCKER, roster: ['another'] });
    expect(emptied.import).toMatchObject({ rows: 0, changed: 0, removed: 1 });
    expect((await desk.open(id)).claims).toMatchObject([{ status: 'active' }, { status: 'deleted' }]);
  });

  test('keeps deleted entries, and those with no sign of MCP, out of listings', async () => {
    const { put, names, search } = catalogWith();
    const bare = (name, description) => row(name, { packages: [], description });
    await put([
      bare('com.example/pad', 'Pads strings'),
      bare('com.example/named', 'An MCP server'),
      row('com.example/gone', { official: { status: 'deleted' } }),
    ]);
    await put([{ id: 'curl', entry: { type: 'poci', description: 'For MCP' } }], DOCKER);
    const pointers = ['acme/notes-mcp', 'blog'].map((name) => ({
      name,
      url: `https://example.com/servers/${name}`,
    }));
    await put(pointers, { source: 'mcpservers-org', format: 'sitemap' });
    expect(await search()).toMatchObject([
      { name: 'com.example/named' },
      { name: 'acme/notes-mcp', band: 'unscored', launch: null },
    ]);
    expect(await names({ status: 'deleted' })).toEqual(['com.example/gone']);
  });

  test('is tried again after a fault, five times in all', async () => {
    const { put, work, desk, names } = catalogWith();
    const retry = async ({ id }) => (
      await sql(`UPDATE catalog_runs SET due_at = now() - interval '1 s'`),
      await Promise.allSettled([work()]),
      desk.run(id)
    );
    await sql(`ALTER TABLE catalog_entries ADD CONSTRAINT broken CHECK (name = '')`);
    let [doomed, lucky] = [await put(rows(1)), undefined];
    try {
      while (doomed.state === 'importing') doomed = await retry(doomed);
      lucky = await put(rows(2));
    } finally {
      await sql('ALTER TABLE catalog_entries DROP CONSTRAINT broken');
    }
    expect(doomed).toMatchObject({ state: 'failed', attempts: 5, error: expect.stringContaining('broken') });
    expect(await retry(lucky)).toMatchObject({ state: 'done', error: null });
    expect(await names()).toHaveLength(2);
  });

  test('has its artifact deleted after 90 days, and its claims stay', async () => {
    const { put, desk, names } = catalogWith();
    const [old, young] = [await put(rows(1)), await put(rows(2))];
    for (const [{ id }, days] of [
      [old, 91],
      [young, 89],
    ] as const)
      await sql('UPDATE catalog_runs SET created_at = $2 WHERE id = $1', [id, daysAgo(days)]);
    await catalogWith().work();
    expect(await desk.runs()).toMatchObject([{ id: young.id }]);
    expect(await sql('SELECT run_id FROM catalog_pages')).toEqual([{ run_id: young.id }]);
    expect(await names()).toHaveLength(2);
    await expect(put(rows(1), { observedAt: daysAgo(91) })).rejects.toThrow('expired');
  });

  test("scales popularity to the catalog's 95th percentile, for installed packages too", async () => {
    const { put, desk } = catalogWith();
    const starred = rows(200).map(({ server }, index) =>
      row(server.name, {
        repository: { url: `https://github.com/acme/r${index}` },
        _meta: { [PROVIDED]: { github: { stargazerCount: index + 1 } } },
      }),
    );
    await put(starred, { source: 'github-registry' });
    await put([row('io.github.acme/notes')]);
    const { scores, quality } = await desk.open('com.example/server-00189');
    expect(scores.quality?.parts[0]).toMatchObject({
      points: 60,
      evidence: 'Stars: 190; 190 earn full marks.',
    });
    expect(await sql('SELECT quality FROM catalog_entries WHERE stars = 190')).toEqual([{ quality }]);
    expect(await standingOf(database, { kind: 'npm', reference: 'example-notes@2' })).toMatchObject({
      scale: { stars: 190 },
      verifiedNamespace: 'io.github.acme',
    });
  });
});

test('a search ranks names first, knows word forms, filters, and takes any text as text', async () => {
  const { put, names, desk } = catalogWith();
  await put([
    row('io.github.acme/tables', {
      description: 'Query PostgreSQL, with a café menu',
      repository: { url: 'https://github.com/acme/tables' },
    }),
    row('com.example/postgres', { description: 'Runs queries' }),
  ]);
  expect(await names({ q: 'Postgres queries' })).toEqual(['com.example/postgres', 'io.github.acme/tables']);
  for (const query of [
    { q: 'cafe' },
    { q: 'io.github.acme/tables' },
    { minSafety: 90 },
    { sort: 'safety', limit: 1 },
    { sort: 'name', offset: 1 },
  ])
    expect(await names(query)).toEqual(['io.github.acme/tables']);
  for (const query of [
    { q: 'github' },
    { q: '%' },
    { q: "' OR 1=1 --\0" },
    { source: 'docker-catalog' },
    { startTest: 'verified' },
    { band: 'risk' },
    { minQuality: 99 },
  ])
    expect(await names(query)).toEqual([]);
  expect((await desk.search(catalogQuerySchema.parse({ limit: 1, startTest: 'untested' }))).total).toBe(2);
});

describe('a crawl in the gateway', () => {
  test('is hourly only once that is turned on, takes 100 records, and resumes from what is stored', async () => {
    const { source, sources } = await official(rows(150));
    await catalogWith({ sources }).work();
    expect(source.requests).toEqual([]);
    const scheduled = () => catalogWith({ sources, crawler: { schedule: true, maxRecords: 5000 } });
    await scheduled().work();
    await scheduled().work();
    expect(await scheduled().desk.runs()).toMatchObject([
      { trigger: 'schedule', import: { added: 100 }, crawl: { sources: [{ bound: 'records' }] } },
    ]);
    await sql(`UPDATE catalog_runs SET created_at = now() - interval '61 minutes'`);
    await scheduled().work();
    expect((await scheduled().desk.runs())[0]).toMatchObject({
      import: { rows: 50, added: 50 },
      crawl: { sources: [{ complete: true }] },
    });
  });

  test('begins once, however many ask at the same moment', async () => {
    const { desk } = catalogWith({ sources: (await official([])).sources });
    const ask = () => desk.crawl({ sources: ['official-registry'] });
    await Promise.allSettled([ask(), ask(), ask(), ask()]);
    expect(await desk.runs()).toHaveLength(1);
  });

  const dropLock = () =>
    sql(`SELECT pg_terminate_backend(pid, 30000) FROM pg_locks WHERE locktype = 'advisory'
         AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`);

  test.each([
    ['stopped', ({ lifetime }) => lifetime.abort(new Error('stopped'))],
    ['lock went', dropLock],
  ])('that is cut short (%s) is finished by another replica, within the same bounds', async (cause, cut) => {
    const { source, sources } = await official(rows(300));
    const [first, second] = [catalogWith({ sources }), catalogWith({ sources })];
    const request = { sources: ['official-registry'], maxRecords: 250 };
    const { id } = await first.desk.crawl(request);
    await expect(second.desk.crawl(request)).rejects.toThrow('under way');
    source.intercept = () => source.requests.length === 3;
    const working = first.work();
    await expect.poll(() => source.pages().length).toBe(2);
    await second.work();
    expect(source.pages()).toHaveLength(2);
    await Promise.all([expect(working).rejects.toThrow(cause), cut(first)]);
    await second.work();
    expect(await second.desk.run(id)).toMatchObject({ state: 'done', import: { rows: 250, added: 250 } });
  });
});

describe('enrichment', () => {
  test('keeps to its budget, and takes installed entries first, then opened ones', async () => {
    const facts = await factSources();
    for (const name of ['a', 'b', 'c', 'd']) facts.addNpm(`example-${name}`);
    await catalogWith().put(['a', 'b', 'c', 'd'].map((name) => row(`com.example/${name}`)));
    const installed = [
      { id: 'one', name: 'd', source: { kind: 'npm', reference: 'example-d' }, version: '1.0.0' },
    ];
    const { desk, work, search } = catalogWith(
      { endpoints: facts.endpoints, crawler: { enrichRequestsPerHour: 18 } },
      installed,
    );
    await desk.open('com.example/c');
    await work();
    expect(facts.asked('npm').map(({ path }) => path)).toEqual(['npm/example-d', 'npm/example-c']);
    for (const name of ['a', 'b']) await desk.open(`com.example/${name}`);
    await work();
    expect((await search({ sort: 'name' })).map(({ enriched }) => enriched)).toEqual([
      false,
      true,
      true,
      true,
    ]);
    expect(facts.requests.length).toBeLessThanOrEqual(18);
    expect(await desk.open('com.example/d')).toMatchObject({
      safety: 100,
      installedAs: ['d'],
      scores: { vulnerabilities: [] },
    });
  });

  test("reads an image's repository", async () => {
    const facts = await factSources();
    facts.addRepository('acme/notes', { archived: true });
    const { put, search } = catalogWith({
      endpoints: facts.endpoints,
      crawler: { enrichRequestsPerHour: 60 },
    });
    await put(
      [
        {
          id: 'notes',
          entry: {
            image: 'mcp/notes',
            upstream: 'https://github.com/Acme/notes',
            metadata: { owner: 'acme' },
          },
        },
      ],
      DOCKER,
    );
    expect(await search()).toMatchObject([{ safety: 75, enriched: true }]);
  });

  test("pins the registry's latest where an entry names no exact version, or else proposes nothing", async () => {
    const facts = await factSources();
    facts.addNpm('notes', { version: '3.1.4' });
    const request = {
      serverJson: row('com.example/notes', { packages: [npmPackage('notes', 'latest')] }).server,
      values: {},
      secrets: [],
      lookUp: false,
    };
    await expect(catalogWith().desk.propose(request)).rejects.toThrow('none can be pinned');
    expect((await catalogWith({ endpoints: facts.endpoints }).desk.propose(request)).entry).toEqual({
      npm: 'notes@3.1.4',
    });
  });
});

test('entries are start-tested only once that is turned on, up to the cap, and never at a local address', async () => {
  const { source: listed } = await official([]);
  const hosted = (name, host = '127.0.0.1') =>
    row(`com.example/${name}`, {
      packages: [],
      remotes: [{ type: 'streamable-http', url: `https://${host}:${new URL(listed.url).port}/${name}` }],
    });
  const { put, search } = catalogWith();
  await put([hosted('a'), hosted('b'), hosted('c'), hosted('excluded', 'localhost')]);
  expect(await search({ startTest: 'untested' })).toHaveLength(4);
  const { work, desk } = catalogWith({
    startTest: { catalog: true, hostedPerRun: 2, exclude: ['localhost'] },
  });
  await work();
  const tested = await search({ startTest: 'unsupported' });
  expect(tested.map(({ launch }) => new URL(launch.reference).hostname)).toEqual(['127.0.0.1', '127.0.0.1']);
  expect((await desk.open(tested[0].id)).scores.startTest?.reason).toMatch(/public|private/);
});
