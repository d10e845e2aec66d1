import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { row, rows, startSource } from '../../test/support/catalog.js';
import { MIB, RUN_BOUNDS, SCHEDULED_BOUNDS } from './bounds.js';
import { crawl, keyOfRow } from './crawl.js';
import { selectSources, sourcesOf } from './sources.js';

const DOCKER_PATH = '/mcp/catalog/v3/catalog.json';
const REGISTRIES = ['official-registry', 'github-registry', 'own-registry'];
const EVERY_SOURCE = [...REGISTRIES, 'docker-catalog', 'mcpservers-org'];

async function localSource() {
  const source = await startSource();
  onTestFinished(source.close);
  return source;
}

const urlset = (...urls) =>
  `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const index = (...urls) =>
  `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`;

/** One source with `count` servers in its own format, and a `run` that remembers its place. */
async function crawlerOf(key, count = 0, { crawler = {}, source: own = {}, hostEnv = {} } = {}) {
  const source = await localSource();
  const names = Array.from({ length: count }, (_, number) => `server-${String(number).padStart(5, '0')}`);
  source.rows = rows(count);
  source.documents.set(DOCKER_PATH, {
    registry: Object.fromEntries(names.map((id) => [id, { image: `mcp/${id}` }])),
  });
  const shards = [names.slice(0, count >> 1), names.slice(count >> 1)].map((part, number) => {
    source.documents.set(
      `/sitemaps/servers/${number}.xml`,
      urlset(...part.map((name) => `${source.url}/servers/${name}`)),
    );
    return `${source.url}/sitemaps/servers/${number}.xml`;
  });
  source.documents.set('/sitemap.xml', index(...shards));
  const settings = scannerSettingsSchema.parse({
    sources: { [key]: { url: source.url, acknowledgeTerms: true, ...own } },
    crawler: { requestsPerSecond: 1000, ...crawler },
  });
  const [positions, pages] = [new Map(), []];
  const run = async (maxRecords = 10_000, bounds = {}) => {
    const report = await crawl({
      settings,
      hostEnv,
      sources: selectSources(sourcesOf(settings), [key]),
      bounds: { ...RUN_BOUNDS, ...bounds },
      maxRecords,
      positions,
      signal: new AbortController().signal,
      save: async (page) => void (pages.push(page), positions.set(page.source, page.next)),
    });
    return { ...report, ...report.sources[0] };
  };
  const keys = () => pages.flatMap(({ format, rows: taken }) => taken.map((each) => keyOfRow(format, each)));
  return { source, run, pages, keys, positions };
}

const answering =
  (status, headers = {}, body = '') =>
  (url, response) =>
    url.pathname !== '/robots.txt' && response.writeHead(status, headers).end(body);

test('the bounds are the published ones', () => {
  expect(RUN_BOUNDS).toEqual({ records: 50_000, requests: 500, bytes: 250 * MIB, ms: 900_000 });
  expect(SCHEDULED_BOUNDS).toEqual({ records: 100, requests: 20, bytes: 32 * MIB, ms: 180_000 });
  expect(scannerSettingsSchema.parse({}).crawler).toMatchObject({ maxRecords: 100, schedule: false });
});

describe('choosing sources', () => {
  const chosen = (config, keys: string[] = []) =>
    selectSources(sourcesOf(scannerSettingsSchema.parse(config)), keys).map(
      ({ key, url }) => `${key} ${url.href}`,
    );

  test('three are read by default, and a private registry once it is added', () => {
    expect(chosen({ sources: { own: { url: 'https://mcp.example.com/registry/' } } })).toEqual([
      'official-registry https://registry.modelcontextprotocol.io/v0.1/servers',
      'github-registry https://api.mcp.github.com/v0.1/servers',
      'docker-catalog https://desktop.docker.com/mcp/catalog/v3/catalog.json',
      'own https://mcp.example.com/registry/v0.1/servers',
    ]);
  });

  test('mcpservers.org needs both a choice and an acknowledgement', () => {
    expect(() => chosen({}, ['mcpservers-org'])).toThrow('acknowledgeTerms');
    expect(() => chosen({ sources: { 'mcpservers-org': { enabled: true } } })).toThrow('acknowledgeTerms');
    const acknowledged = { sources: { 'mcpservers-org': { acknowledgeTerms: true } } };
    expect(chosen(acknowledged)).toHaveLength(3);
    expect(chosen(acknowledged, ['mcpservers-org'])).toEqual([
      'mcpservers-org https://mcpservers.org/sitemap.xml',
    ]);
  });

  test('an excluded source or host is left out, and refused by name', () => {
    const config = { crawler: { exclude: ['github-registry', 'Docker.com'] } };
    expect(chosen(config)).toHaveLength(1);
    expect(() => chosen(config, ['docker-catalog'])).toThrow('exclusion list');
  });

  test.each([
    [{ offical: {} }, 'needs a url'],
    [{ own: { url: 'http://example.com' } }, 'plain http'],
    [{ own: { url: 'https://user:secret@example.com' } }, 'no credentials'],
  ])('%j is refused', (sources, message) => expect(() => chosen({ sources })).toThrow(message));
});

describe.each(EVERY_SOURCE)('%s', (key) => {
  test('is read whole, by GET, under a User-Agent with the contact', async () => {
    const { source, run, keys } = await crawlerOf(key, 250, { crawler: { contact: 'ops@example.com' } });
    expect(await run()).toMatchObject({ records: 250, complete: true, bound: null, problem: null });
    expect(new Set(keys()).size).toBe(250);
    for (const { method, headers, url } of source.requests) {
      expect(method).toBe('GET');
      expect(headers['user-agent']).toMatch(/^Gatehouse-Crawler\/.*ops@example\.com/);
      expect(url.pathname).not.toMatch(/^\/servers\//);
    }
  });

  test('says when it hits a bound, and runs of any size add up to each row once', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 20, max: 130 }), fc.boolean(), async (size, ignoresLimit) => {
        const { source, run, keys } = await crawlerOf(key, 140);
        if (ignoresLimit) source.intercept = (url) => url.searchParams.set('limit', '60');
        let report = await run(size);
        expect(report).toMatchObject({ records: size, complete: false, bound: 'records' });
        while (!report.complete) report = await run(size);
        expect(keys()).toHaveLength(140);
        expect(new Set(keys()).size).toBe(140);
      }),
      { seed: 8, numRuns: 4 },
    );
  });

  test('waits out a 429', async () => {
    const { source, run } = await crawlerOf(key, 4);
    source.intercept = (url, response) =>
      source.pages().length === 1 && answering(429, { 'retry-after': '0' })(url, response);
    expect(await run()).toMatchObject({ records: 4, complete: true });
  });

  test('keeps a long Retry-After for the next run, which asks nothing', async () => {
    const { source, run } = await crawlerOf(key, 4);
    source.intercept = answering(429, { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() });
    expect((await run()).problem).toContain('asked for a pause');
    expect(await run()).toMatchObject({
      requests: 0,
      complete: false,
      problem: expect.stringContaining('pause'),
    });
  });

  test('does not follow a redirect to another local origin', async () => {
    const [{ source, run }, other] = [await crawlerOf(key, 4), await localSource()];
    source.intercept = (url, response) =>
      response.writeHead(302, { location: other.url + url.pathname }).end();
    expect(await run()).toMatchObject({
      records: 0,
      complete: false,
      problem: expect.stringContaining('another origin'),
    });
    expect(other.requests).toEqual([]);
  });

  test('refuses an oversized reply, even a compressed one', async () => {
    const { gzipSync } = await import('node:zlib');
    const { source, run } = await crawlerOf(key);
    const body = Buffer.concat(
      Array(key === 'mcpservers-org' ? 51 : 17).fill(gzipSync(Buffer.alloc(MIB, ' '))),
    );
    source.intercept = answering(200, { 'content-encoding': 'gzip' }, body);
    expect(await run()).toMatchObject({ complete: false, problem: expect.stringContaining('larger than') });
  });

  test('obeys robots.txt', async () => {
    const { source, run } = await crawlerOf(key, 4);
    source.documents.set(
      '/robots.txt',
      'User-agent: *\nAllow: /\n\nUser-agent: gatehouse-crawler\nDisallow: /\n',
    );
    expect((await run()).problem).toContain('robots.txt disallows');
    expect(source.pages()).toEqual([]);
  });

  test('reports an answer in another format', async () => {
    const { source, run } = await crawlerOf(key);
    source.intercept = answering(200, {}, '<html><body>Sign in</body></html>');
    expect(await run()).toMatchObject({
      complete: false,
      problem: expect.stringContaining('its answer is not'),
    });
  });
});

describe.each(REGISTRIES)('the registry %s', (key) => {
  test('ends on an empty last page, and keeps deleted rows', async () => {
    const { source, run, pages } = await crawlerOf(key, 199);
    source.rows.push(row('com.example/withdrawn', { official: { status: 'deleted' } }));
    expect(await run()).toMatchObject({ records: 200, complete: true });
    expect(pages.map((page) => page.rows.length)).toEqual([100, 100, 0]);
  });

  test('stops at a looping cursor, with each row once', async () => {
    const { source, run, keys, positions } = await crawlerOf(key);
    source.intercept = (url, response) => {
      const next = url.searchParams.get('cursor') === 'a&b' ? 'c' : 'a&b';
      const body = JSON.stringify({ servers: [row(`com.example/${next}`)], metadata: { next_cursor: next } });
      return answering(200, {}, body)(url, response);
    };
    expect(await run()).toMatchObject({
      records: 2,
      complete: false,
      problem: expect.stringContaining('leads back'),
    });
    expect([keys().length, source.pages().length]).toEqual([2, 3]);
    expect(positions.get(key).updatedSince).toBeUndefined();
  });
});

describe('a registry', () => {
  test('is synced from the start of the last whole pass', async () => {
    const { source, run, keys } = await crawlerOf('official-registry', 150);
    await run(100);
    // It sorts before the stored cursor, so the pass under way cannot see it.
    source.rows.push(
      row('com.example/a-late-one', { official: { updatedAt: new Date(Date.now() + 1).toISOString() } }),
    );
    expect(await run(100)).toMatchObject({ records: 50, complete: true });
    expect(source.pages().some(({ url }) => url.searchParams.has('updated_since'))).toBe(false);
    expect(await run()).toMatchObject({ records: 1, complete: true });
    expect(keys().at(-1)).toContain('a-late-one');
  });

  test('is read from the start where it refuses a stored cursor', async () => {
    const { source, run } = await crawlerOf('own-registry', 50);
    await run(10);
    source.intercept = (url, response) => url.searchParams.has('cursor') && response.writeHead(400).end();
    expect(await run()).toMatchObject({ records: 50, complete: true });
  });

  test.each([
    ['requests', { requests: 3 }, 200],
    ['run-records', { records: 120 }, 120],
    ['bytes', { bytes: 70_000 }, 100],
  ])('stops at the bound on %s, and goes on in the next run', async (bound, bounds, records) => {
    const { run, keys } = await crawlerOf('official-registry', 250);
    expect(await run(1000, bounds)).toMatchObject({ bound, records, complete: false, problem: null });
    await run();
    expect([keys().length, new Set(keys()).size]).toEqual([250, 250]);
  });

  test('that hangs is left at the bound on time', async () => {
    const { source, run } = await crawlerOf('official-registry', 1);
    source.intercept = () => true;
    expect(await run(100, { ms: 150 })).toMatchObject({ bound: 'time', problem: null });
  });

  test.each([
    ['the rate for a host', { requestsPerSecond: 5 }, ''],
    ['its Crawl-delay', {}, 'User-agent: *\nCrawl-delay: 0.2'],
  ])('is asked no faster than %s', async (_, crawler, robots) => {
    const { source, run } = await crawlerOf('official-registry', 150, { crawler });
    source.documents.set('/robots.txt', robots);
    const began = Date.now();
    await run();
    expect(source.pages()[1].at - began).toBeGreaterThanOrEqual(395);
  });

  test('is not asked again before its Retry-After', async () => {
    const { source, run } = await crawlerOf('official-registry', 1);
    source.intercept = (url, response) =>
      source.pages().length === 1 && answering(429, { 'retry-after': '1' })(url, response);
    await run();
    expect(source.pages()[1].at - source.pages()[0].at).toBeGreaterThanOrEqual(995);
  });

  test('whose robots.txt is down is not crawled', async () => {
    const { source, run } = await crawlerOf('official-registry', 1);
    source.intercept = (url, response) => url.pathname === '/robots.txt' && response.writeHead(500).end();
    expect((await run()).problem).toContain('forbids crawling');
    expect(source.pages()).toEqual([]);
  });

  test('may redirect to an origin that is allowed, and its token stays behind', async () => {
    const other = await localSource();
    other.rows = rows(2);
    const own = { otherOrigins: [other.url], token: '${env:REGISTRY_TOKEN}' };
    const { source, run } = await crawlerOf('own-registry', 0, {
      source: own,
      hostEnv: { REGISTRY_TOKEN: 'marker' },
    });
    source.intercept = answering(307, { location: `${other.url}/v0.1/servers` });
    expect(await run()).toMatchObject({ records: 2, complete: true });
    expect(source.pages()[0].headers.authorization).toBe('Bearer marker');
    expect(other.requests.map(({ url, headers }) => [url.pathname, headers.authorization])).toEqual([
      ['/robots.txt', undefined],
      ['/v0.1/servers', undefined],
    ]);
  });

  test('never has its listed servers contacted, or excluded names kept', async () => {
    const listed = await localSource();
    const { source, run, keys } = await crawlerOf('official-registry', 3, {
      crawler: { exclude: ['com.example/server-*'] },
    });
    const links = {
      remotes: [{ type: 'sse', url: listed.url }],
      websiteUrl: listed.url,
      repository: { url: listed.url },
    };
    source.rows.push(row('org.example/hosted', links));
    await run();
    expect(keys()).toEqual(['org.example/hosted "1.0.0"']);
    expect(listed.requests).toEqual([]);
  });
});

test("Docker's catalog is read as YAML too, and names every server so that removals show", async () => {
  const { source, run, pages } = await crawlerOf('docker-catalog');
  source.documents.set(
    DOCKER_PATH,
    stringify({ registry: { b: { image: 'mcp/b' }, a: { image: 'mcp/a' } } }),
  );
  await run(1);
  expect(pages).toMatchObject([{ rows: [{ id: 'a' }], roster: ['a', 'b'] }]);
});

describe('a sitemap', () => {
  test("is read with XML's own entities, once for all languages, and only its server shards are fetched", async () => {
    const [{ source, run, pages }, other] = [await crawlerOf('mcpservers-org'), await localSource()];
    const maps = ['priority-servers', 'static', 'skills'].map((name) => `${source.url}/sitemaps/${name}.xml`);
    source.documents.set(
      '/sitemap.xml',
      index(...maps, `${source.url}/api/servers.xml`, `${other.url}/sitemaps/servers/1.xml`),
    );
    const paths = ['servers/a&amp;b', 'zh-CN/servers/a&#38;b', 'ja/servers/acme/notes/', 'about'];
    source.documents.set(
      '/sitemaps/priority-servers.xml',
      urlset(...paths.map((path) => `${source.url}/${path}`)),
    );
    expect(await run()).toMatchObject({ complete: true, requests: 3 });
    expect(pages[0].rows).toEqual([
      { name: 'a&b', url: `${source.url}/servers/a&b` },
      { name: 'acme/notes', url: `${source.url}/servers/acme/notes` },
    ]);
    expect(other.requests).toEqual([]);
  });

  test('that declares entities is refused, and nothing that they name is fetched', async () => {
    const [{ source, run }, other] = [await crawlerOf('mcpservers-org'), await localSource()];
    const dtd = `<!DOCTYPE urlset [<!ENTITY a "aa"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "${other.url}/">]>`;
    source.documents.set(
      '/sitemap.xml',
      `${dtd}<urlset><url><loc>${source.url}/servers/&b;&c;</loc></url></urlset>`,
    );
    expect(await run()).toMatchObject({
      records: 0,
      problem: expect.stringContaining('entities are never expanded'),
    });
    expect(other.requests).toEqual([]);
  });
});
