import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FACT_SOURCES, type FactSourceId, scannerSettingsSchema } from '../../core/model/scan.js';
import { assess } from '../../scanner/assess.js';
import { cacheInMemory } from '../../scanner/facts/fact-cache.js';
import { identityOf } from '../../scanner/facts/package-identity.js';
import { Researcher } from '../../scanner/facts/researcher.js';
import { SOURCE_TERMS } from '../../scanner/facts/source-terms.js';
import { makeCertificate, opensslAvailable, webListener } from '../sandbox/listeners.js';
import { daysAgo, ENDPOINTS_OFF, factSources } from '../support/fact-sources.js';
import { healthyPackument } from '../support/npm-metadata.js';

const NO_NPMRC = { HOME: '/nonexistent', PREFIX: '/nonexistent' };

function scanWith(settings: object, hostEnv: NodeJS.ProcessEnv = NO_NPMRC, cache = cacheInMemory()) {
  const researcher = new Researcher({ settings: scannerSettingsSchema.parse(settings), hostEnv }, cache);
  onTestFinished(() => researcher.close());
  return async (spec = 'npm:notes', { maxAgeMs = 0, version = '' } = {}) => {
    const [kind, reference] = spec.split(':');
    const pkg = identityOf({
      source: { kind, reference },
      ...(version && { installed: { name: reference, version } }),
    });
    const dossier = await researcher.research(pkg, { maxAgeMs, signal: new AbortController().signal });
    const report = assess(dossier, undefined, new Date());
    return {
      ...report,
      flags: report.safety.flags.map(({ id }) => id),
      of: (id) => report.facts.find(({ source }) => source === id),
    };
  };
}

async function setUp(cache = cacheInMemory()) {
  const sources = await factSources();
  sources.addNpm('notes');
  sources.addPypi('notes');
  return { ...sources, scan: scanWith({ endpoints: sources.endpoints }, NO_NPMRC, cache) };
}

const packageFor = (source: FactSourceId) => (source.startsWith('pypi') ? 'pypi:notes' : 'npm:notes');

test.each(['npm:notes', 'pypi:Notes[cli]==1.0.0'])('%s is scored from all four sources', async (spec) => {
  const report = await (await setUp()).scan(spec);
  expect(report).toMatchObject({
    version: '1.0.0',
    safety: { score: 100, floor: 100, unknown: [] },
    quality: {
      score: 81,
      ceiling: 95,
      signals: { popularity: 100, freshness: 100, completeness: 100, compliance: 30, community: 50 },
    },
    vulnerabilities: [],
    installScripts: false,
  });
  expect(report.facts.map(({ seenAt, problem }) => [typeof seenAt, problem])).toEqual(
    Array(4).fill(['string', null]),
  );
});

describe.each(FACT_SOURCES)('%s', (source) => {
  const spec = packageFor(source);

  test.each([
    ['is down', 'HTTP 503', (_, response) => response.writeHead(503).end()],
    ['refuses', 'refused access (HTTP 401)', (_, response) => response.writeHead(401).end()],
    ['answers HTML', 'its answer is not JSON', (_, response) => response.end('<html>')],
    ['answers other JSON', 'its answer is not a', (_, response) => response.end('{"message":"hello"}')],
    ['answers null', 'its answer is not a', (_, response) => response.end('null')],
    ['hangs up', 'connection failed', (request) => request.socket.destroy()],
  ])('gives no fact when it %s', async (_, cause, fault) => {
    const { faults, scan } = await setUp();
    faults.set(source, fault);
    const report = await scan(spec);
    expect(report.of(source)).toMatchObject({ seenAt: null, problem: expect.stringContaining(cause) });
    expect(report.flags).toEqual([]);
  });

  test('is followed within its origin, and nowhere else', async () => {
    const { faults, scan } = await setUp();
    const elsewhere = await webListener();
    faults.set(source, (_, response) => response.writeHead(307, { location: elsewhere.url }).end());
    expect((await scan(spec)).of(source).problem).toContain('another origin');
    expect(elsewhere.sockets).toEqual([]);

    faults.set(source, ({ url }, response, next) =>
      url.endsWith('?moved') ? next() : response.writeHead(301, { location: `${url}?moved` }).end(),
    );
    expect((await scan(spec)).of(source).problem).toBeNull();
  });

  test('is asked again after a short pause, and left alone during a long one', async () => {
    const { faults, scan, asked } = await setUp();
    faults.set(source, (_, response) => {
      faults.clear();
      response.writeHead(429, { 'retry-after': '0' }).end();
    });
    expect((await scan(spec)).of(source).problem).toBeNull();

    const limited = await setUp();
    limited.faults.set(source, (_, response) => response.writeHead(429, { 'retry-after': '600' }).end());
    await limited.scan(spec);
    const before = limited.asked(source).length;
    expect(before).toBeLessThan(asked(source).length);
    expect((await limited.scan(spec)).of(source).problem).toContain(
      'its rate limit allows no request before',
    );
    expect(limited.asked(source)).toHaveLength(before);
  });

  test('is never contacted when it is off', async () => {
    const { endpoints, asked } = await setUp();
    const report = await scanWith({ endpoints: { ...endpoints, [source]: 'off' } })(spec);
    expect(report.of(source)).toEqual({
      source,
      seenAt: null,
      problem: `scanner.endpoints.${source} is off.`,
    });
    expect(asked(source)).toEqual([]);
  });
});

test('every source that falls silent meets its deadline', async () => {
  const reports = await Promise.all(
    FACT_SOURCES.map(async (source) => {
      const { faults, scan } = await setUp();
      faults.set(source, () => {});
      return (await scan(packageFor(source))).of(source).problem;
    }),
  );
  expect(reports).toEqual(
    FACT_SOURCES.map((source) =>
      expect.stringContaining(`within ${SOURCE_TERMS[source].deadlineMs / 1000} s`),
    ),
  );
});

test('no outage of any sources changes a score, and each says how old its facts are', async () => {
  const { addNpm, addRepository, advisories, documents, faults, scan } = await setUp();
  addNpm('notes', { manifest: { deprecated: 'Use v2' } });
  addRepository('acme/notes', { archived: true });
  documents.set('npmDownloads/downloads/point/last-week/notes', { downloads: 3 });
  advisories.set('npm notes 1.0.0', [[{ id: 'GHSA-1' }]]);
  let last = await scan();
  expect(last.flags).toEqual(['deprecated', 'archived', 'low-adoption']);

  for (const source of ['osv', 'github', 'npmDownloads', 'npm'] as const) {
    faults.set(source, (_, response) => response.writeHead(500).end());
    const next = await scan();
    expect(next).toMatchObject({
      safety: { score: 40, floor: 40 },
      quality: { score: last.quality.score },
      vulnerabilities: [{ id: 'GHSA-1' }],
    });
    expect(next.of(source)).toEqual({
      source,
      seenAt: last.of(source).seenAt,
      problem: expect.stringContaining('HTTP 500'),
    });
    last = next;
  }
});

test.each([
  ['a mirror drops the notice', { ...healthyPackument('notes'), time: { '1.0.0': daysAgo(1) } }],
  ['the version is withdrawn', healthyPackument('notes', { version: '2.0.0' })],
  ['the package is withdrawn', undefined],
])('a deprecation stands when %s', async (_, later) => {
  const { addNpm, documents, scan } = await setUp();
  addNpm('notes', { manifest: { deprecated: 'Use v2' } });
  await scan('npm:notes', { version: '1.0.0' });
  documents.set('npm/notes', later);
  expect((await scan('npm:notes', { version: '1.0.0' })).flags).toEqual(['deprecated']);
});

test('a token that goes missing keeps the last facts, and only "off" drops them', async () => {
  const cache = cacheInMemory();
  const { addRepository, endpoints, scan } = await setUp(cache);
  addRepository('acme/notes', { archived: true });
  await scan();
  const flagsWith = async (settings: object) => (await scanWith(settings, NO_NPMRC, cache)()).flags;
  expect(await flagsWith({ endpoints, tokens: { github: '${env:GONE}' } })).toEqual(['archived']);
  expect(await flagsWith({ endpoints: { ...endpoints, github: 'off' } })).toEqual([]);
});

test('a young answer is used again, and pypistats is asked at most daily even on demand', async () => {
  const { scan, requests, asked } = await setUp();
  await scan('pypi:notes');
  const first = requests.length;
  await scan('pypi:notes', { maxAgeMs: 60_000 });
  expect(requests).toHaveLength(first);
  await scan('pypi:notes');
  expect([asked('github').length, asked('pypistats').length]).toEqual([2, 1]);
});

test.each([
  ['is on another host', 'https://git.example.com/notes', [], ['archived']],
  ['is gone', 'github:acme/gone', ['no-repository'], []],
  ['is not named', undefined, ['no-repository'], []],
])('a repository that %s', async (_, repository, flags, unknown) => {
  const { addNpm, scan } = await setUp();
  addNpm('notes', { manifest: { repository } });
  expect(await scan()).toMatchObject({ flags, safety: { unknown } });
});

test('a push counts as activity, and a topic as tagging', async () => {
  const { addNpm, addRepository, scan } = await setUp();
  addNpm('notes', { ageDays: 800, manifest: { keywords: [] } });
  addRepository('acme/notes', { pushed_at: daysAgo(200), topics: ['mcp-server'] });
  expect(await scan()).toMatchObject({
    flags: ['stale'],
    quality: { signals: { freshness: 20, compliance: 30 } },
  });
});

test('an installed version that a mirror lacks is judged by the latest, and one that was typed is not', async () => {
  const { scan } = await setUp();
  for (const [kind, typed] of [
    ['npm', 'notes@0.9.0'],
    ['pypi', 'notes==0.9.0'],
  ]) {
    expect((await scan(`${kind}:${typed}`)).of(kind).problem).toContain(
      'no version "0.9.0"; the latest is "1.0.0"',
    );
    expect(await scan(`${kind}:notes`, { version: '0.9.0' })).toMatchObject({
      version: '0.9.0',
      identified: true,
    });
  }
});

test('a Python index with no JSON API vouches only that the package exists', async () => {
  const { faults, scan } = await setUp();
  faults.set('pypi', ({ url }, response) =>
    url === '/pypi/simple/notes/'
      ? response.end('<a href="notes-1.0-py3-none-any.whl#sha256=0">')
      : response.writeHead(404).end(),
  );
  expect(await scan('pypi:notes', { version: '1.0' })).toMatchObject({
    identified: true,
    flags: [],
    safety: { floor: 0 },
    installScripts: null,
  });
  expect(await scan('pypi:other', { version: '1.0' })).toMatchObject({ identified: false });
});

test("OSV's pages are read to the end, rated and merged, and leave the scores alone", async () => {
  const { advisories, scan } = await setUp();
  const vector = (score: string) => [{ type: 'CVSS_V3', score }];
  advisories.set('PyPI notes 1.0.0', [
    [
      { id: 'PYSEC-1', aliases: ['CVE-1'], details: 'The same flaw' },
      { id: 'PYSEC-2', details: 'Line\none\u001b[2J' },
    ],
    [],
    [
      { id: 'GHSA-1', aliases: ['CVE-1'], summary: 'Traversal', database_specific: { severity: 'MODERATE' } },
      { id: 'GHSA-2', withdrawn: daysAgo(1), database_specific: { severity: 'CRITICAL' } },
      { id: 'CVE-3', summary: 'Crash', severity: vector('CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H') },
      { id: 'MAL-2026-1', summary: 'Malware' },
    ],
  ]);
  const { vulnerabilities, safety } = await scan('pypi:notes');
  expect(vulnerabilities).toEqual([
    { id: 'MAL-2026-1', severity: 'critical', summary: 'Malware' },
    { id: 'CVE-3', severity: 'high', summary: 'Crash' },
    { id: 'GHSA-1', severity: 'medium', summary: 'Traversal' },
    { id: 'PYSEC-2', severity: 'unknown', summary: 'Line one\\u001b[2J' },
  ]);
  expect(safety.score).toBe(100);
});

test('pages without end are no clean bill', async () => {
  const { faults, scan } = await setUp();
  faults.set('osv', (_, response) => response.end('{"next_page_token":"again"}'));
  const report = await scan();
  expect([report.vulnerabilities, report.of('osv').problem]).toEqual([
    null,
    expect.stringContaining('more than 10 pages'),
  ]);
});

test('each credential reaches its own source alone, and no report', async () => {
  const { endpoints, requests, faults } = await setUp();
  faults.set('osv', (_, response) => response.writeHead(401).end());
  const env = {
    ...NO_NPMRC,
    TOKEN: 'secret-1',
    [`npm_config_${endpoints.npm.slice('http:'.length)}/:_authToken`]: 'secret-2',
  };
  const osv = endpoints.osv.replace('//', '//me:secret-3@');
  const report = await scanWith(
    { endpoints: { ...endpoints, osv }, tokens: { github: '${env:TOKEN}' } },
    env,
  )();
  expect(Object.fromEntries(requests.map(({ source, headers }) => [source, headers.authorization]))).toEqual({
    github: 'Bearer secret-1',
    npm: 'Bearer secret-2',
    osv: `Basic ${btoa('me:secret-3')}`,
  });
  expect(JSON.stringify(report)).not.toContain('secret');
});

test.skipIf(!opensslAvailable)("a registry's certificate is trusted only as npm would trust it", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-certificate-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const certificate = await makeCertificate(folder);
  const { url } = await webListener(
    (_, response) => response.end(JSON.stringify(healthyPackument('notes'))),
    certificate,
  );
  const settings = { endpoints: { ...ENDPOINTS_OFF, npm: url } };
  expect((await scanWith(settings)()).of('npm').problem).toContain('SELF_SIGNED');
  expect(
    (await scanWith(settings, { ...NO_NPMRC, npm_config_cafile: certificate.certFile })()).identified,
  ).toBe(true);
});
