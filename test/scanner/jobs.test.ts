import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { connectionFromUrl, openDatabase } from '../../core/db/database.js';
import { scannerSettingsSchema, type ScanResult, type ScanTarget } from '../../core/model/scan.js';
import { Scanner } from '../../scanner/scanner.js';
import { createHarness } from '../sandbox/harness.js';
import { webListener } from '../sandbox/listeners.js';
import { createDatabase, query } from '../support/database.js';
import { ENDPOINTS_OFF, factSources } from '../support/fact-sources.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { npmRegistry } from '../support/npm-registry.js';
import { httpServer, repliesWith, stdioServer, tool } from './small-server.js';

const NO_START_TEST = { installed: false };

async function createScanner(settings: object, { url = '', sandbox = {} } = {}) {
  url ||= await createDatabase();
  const logged: string[] = [];
  const log = pino({ level: 'warn' }, { write: (line) => void logged.push(line) });
  const database = await openDatabase(connectionFromUrl(url), log);
  const { sandboxes, options } = await createHarness('bubblewrap', {
    settings: { driver: 'namespaces', ...sandbox },
  });
  const scanner = new Scanner({
    database,
    sandboxes,
    log,
    hostEnv: options.hostEnv,
    settings: scannerSettingsSchema.parse({ endpoints: ENDPOINTS_OFF, ...settings }),
  });
  onTestFinished(() => scanner.stop().then(() => database.close()));
  const heard: ScanResult[] = [];
  scanner.subscribe((result) => heard.push(result));
  const expectResult = (expected: object) =>
    expect.poll(() => heard.at(-1), { interval: 20 }).toMatchObject(expected);
  return { scanner, url, heard, expectResult, logged };
}

async function startScanner(...args: Parameters<typeof createScanner>) {
  const created = await createScanner(...args);
  await created.scanner.start();
  return created;
}

function npmTarget(version = '1.0.0', more: Partial<ScanTarget> = {}): ScanTarget {
  const source = { kind: 'npm', reference: 'notes' } as const;
  return {
    serverId: randomUUID(),
    name: 'notes',
    source,
    installed: { name: 'notes', version },
    args: [],
    ...more,
  };
}

function urlTarget(url: string): ScanTarget {
  return { serverId: randomUUID(), name: 'wiki', source: { kind: 'url', reference: url }, args: [] };
}

async function withNotes() {
  const sources = await factSources();
  sources.addNpm('notes');
  return { sources, settings: { endpoints: sources.endpoints, startTest: NO_START_TEST } };
}

test('a request made before the start is scored, and a listing then adds lint and compliance', async () => {
  const { settings } = await withNotes();
  const { scanner, expectResult, heard, logged } = await createScanner(settings);
  const target = npmTarget();
  await scanner.request(target, 'changed');
  expect(await scanner.latest()).toEqual([]);

  await scanner.start();
  await expectResult({
    serverId: target.serverId,
    version: '1.0.0',
    identified: true,
    safety: { score: 100, floor: 100 },
    quality: { complianceVerified: false, signals: { compliance: 30 } },
    vulnerabilities: [],
    installScripts: false,
    lint: null,
  });
  const listed = { tools: [tool('read_note', 'Reads\0 a note \ud800')], prompts: [], resources: 2 };
  await scanner.request({ ...target, listed }, 'changed');
  await expectResult({
    quality: { complianceVerified: true, signals: { compliance: 85 } },
    lint: { tools: [{ name: 'read_note' }] },
  });
  expect(await scanner.latest()).toEqual([heard.at(-1)]);
  expect(logged).toEqual([]);
});

test('after a restart an unchanged server is left alone, and a demand looks everything up again', async () => {
  const { sources, settings } = await withNotes();
  const first = await startScanner(settings);
  const target = npmTarget();
  await first.scanner.request(target, 'changed');
  await first.expectResult({ safety: { band: 'safe' } });
  await first.scanner.stop();

  const { scanner, expectResult, heard, url } = await startScanner(settings, first);
  const before = await query(url, 'SELECT * FROM scans');
  await scanner.request({ ...target, bin: undefined }, 'changed');
  expect(await query(url, 'SELECT * FROM scans')).toEqual(before);

  sources.addRepository('acme/notes', { archived: true });
  await scanner.request(target, 'demand');
  await expectResult({ safety: { score: 75, band: 'caution' } });
  expect(heard).toHaveLength(1);
  expect(sources.asked('npm')).toHaveLength(2);
});

test('an outage after a restart keeps the stored facts and their age', async () => {
  const { sources, settings } = await withNotes();
  sources.addNpm('notes', { manifest: { deprecated: 'Use v2' } });
  const first = await startScanner(settings);
  const target = npmTarget();
  await first.scanner.request(target, 'changed');
  await first.expectResult({ safety: { score: 70 } });
  await first.scanner.stop();

  sources.faults.set('npm', (_, response) => response.writeHead(503).end());
  const { scanner, expectResult, heard } = await startScanner(settings, first);
  await scanner.request(target, 'demand');
  await expectResult({ identified: true, safety: { score: 70 } });
  expect(heard[0]?.facts[0]).toEqual({
    ...first.heard[0]?.facts[0],
    problem: expect.stringContaining('HTTP 503'),
  });
});

test('the schedule finds a deprecation unasked', async () => {
  const { sources, settings } = await withNotes();
  const { scanner, expectResult, heard } = await startScanner({ ...settings, rescanHours: 0.3 / 3600 });
  await scanner.request(npmTarget(), 'changed');
  await expectResult({ safety: { score: 100 } });
  sources.addNpm('notes', { manifest: { deprecated: 'Use v2' } });
  await expectResult({ safety: { score: 70, band: 'caution' } });
  expect(heard.at(-1)?.safety?.flags).toMatchObject([{ id: 'deprecated' }]);
});

test('a package that its registry has never described is marked, not started, and tried again', async () => {
  const { sources, settings } = await withNotes();
  sources.faults.set('npm', (_, response) => response.writeHead(503).end());
  const { scanner, expectResult, url } = await startScanner({ ...settings, startTest: {} });
  await scanner.request(npmTarget(), 'changed');
  await expectResult({ identified: false, safety: { floor: 0 } });
  expect(await query(url, 'SELECT test_due_at FROM scans')).toEqual([{ test_due_at: null }]);

  sources.faults.clear();
  await expectResult({ identified: true, safety: { floor: 100 } });
  expect(await query(url, 'SELECT test_due_at FROM scans')).toEqual([{ test_due_at: expect.any(Date) }]);
});

test("a scan that an upgrade overtakes is dropped, and the old version's result is withdrawn", async () => {
  const { sources, settings } = await withNotes();
  const { scanner, expectResult, heard } = await startScanner(settings);
  const target = npmTarget();
  await scanner.request(target, 'changed');
  await expectResult({ version: '1.0.0' });

  const held: (() => void)[] = [];
  sources.faults.set('npm', (_request, _response, next) => held.push(next));
  await scanner.request(target, 'demand');
  await expect.poll(() => held).toHaveLength(1);
  await scanner.request(npmTarget('2.0.0', { serverId: target.serverId }), 'changed');
  expect(await scanner.latest()).toEqual([]);
  await expect.poll(() => held).toHaveLength(2);
  for (const answer of held) answer();
  await expectResult({ version: '2.0.0' });
  expect(heard.map(({ version }) => version)).toEqual(['1.0.0', '2.0.0']);
});

test('a stop cuts a look-up short, and the next start finishes it', async () => {
  const { sources, settings } = await withNotes();
  sources.faults.set('npm', () => {});
  const first = await startScanner(settings);
  await first.scanner.request(npmTarget(), 'changed');
  await expect.poll(() => sources.asked('npm')).toHaveLength(1);
  await first.scanner.stop();
  expect([first.heard, first.logged]).toEqual([[], []]);

  sources.faults.clear();
  await (await startScanner(settings, first)).expectResult({ identified: true });
});

test('two replicas share the work, and both hear every result', async () => {
  const sources = await factSources();
  const settings = { endpoints: sources.endpoints, startTest: NO_START_TEST };
  const one = await createScanner(settings);
  const two = await createScanner(settings, one);
  for (let index = 0; index < 12; index++) {
    sources.addNpm(`notes-${index}`);
    await one.scanner.request(
      npmTarget('1.0.0', { installed: { name: `notes-${index}`, version: '1.0.0' } }),
      'changed',
    );
  }
  await Promise.all([one.scanner.start(), two.scanner.start()]);
  await expect.poll(() => [one.heard.length, two.heard.length]).toEqual([12, 12]);
  expect(sources.asked('npm')).toHaveLength(12);
});

test('neither a listener that throws nor a database fault ends the scanning', async () => {
  const { settings } = await withNotes();
  const { scanner, expectResult, logged, url } = await createScanner(settings);
  scanner.subscribe(() => {
    throw new Error('no use');
  });
  const target = npmTarget();
  await scanner.request(target, 'changed');
  await query(url, 'ALTER TABLE scans RENAME TO elsewhere');
  await scanner.start();
  await expect.poll(() => logged.join()).toContain('Scans are held up');
  await query(url, 'ALTER TABLE elsewhere RENAME TO scans');
  await expectResult({ identified: true });
  await scanner.request(npmTarget('2.0.0', { serverId: target.serverId }), 'changed');
  await expectResult({ version: '2.0.0' });
  expect(logged.join()).toContain('no use');
});

test('a hosted server is unscored but tested, re-checked, and its changes are noted', async () => {
  const replies = repliesWith([tool('read'), tool('write')]);
  const { url: address } = await webListener(httpServer(replies));
  const { scanner, expectResult, heard, url } = await startScanner({
    startTest: { delaySeconds: 0, recheckDays: 0.2 / 86_400 },
  });
  const target = urlTarget(address);
  await scanner.request(target, 'changed');
  await expect.poll(() => heard.filter(({ startTest }) => startTest).length).toBeGreaterThan(1);
  await expectResult({
    safety: null,
    quality: null,
    startTest: { outcome: 'verified' },
    lint: { tools: { length: 2 } },
    changes: null,
  });

  Object.assign(replies, repliesWith([tool('read', 'Reads more.'), tool('erase')]));
  await expectResult({ changes: { tools: { added: ['erase'], removed: ['write'], changed: ['read'] } } });
  await expect.poll(() => query(url, 'SELECT id FROM scan_snapshots')).toHaveLength(2);

  await scanner.forget(target.serverId);
  expect(await scanner.latest()).toEqual([]);
  expect(await query(url, 'SELECT id FROM scan_snapshots')).toEqual([]);
});

test.each(['changed', 'demand'] as const)(
  'a first scan (%s) delays its start test, and a later demand does not',
  async (why) => {
    const methods: string[] = [];
    const { url: address } = await webListener(httpServer(repliesWith([tool('read')]), methods));
    const { scanner, expectResult, url } = await startScanner({});
    const target = urlTarget(address);
    await scanner.request(target, why);
    await expectResult({ startTest: null });
    const wait = `SELECT round(extract(epoch FROM test_due_at - (result::json->>'scannedAt')::timestamptz))::int AS s FROM scans`;
    expect([await query(url, wait), methods]).toEqual([[{ s: 60 }], []]);

    await scanner.request(target, 'demand');
    await expectResult({ startTest: { outcome: 'verified' } });
    expect(Math.round((await query(url, wait))[0].s / 86_400)).toBe(30);
  },
);

test('a command server gets lint, and no start test', async () => {
  const { scanner, expectResult, heard } = await startScanner({ startTest: { delaySeconds: 0 } });
  const listed = { tools: [tool('read')], prompts: [], resources: 0 };
  await scanner.request(
    { ...urlTarget(''), source: { kind: 'command', reference: 'node' }, listed },
    'changed',
  );
  await expectResult({ startTest: { outcome: 'unsupported' } });
  expect(heard[0]).toMatchObject({ identified: true, safety: null, lint: { tools: { length: 1 } } });
});

test.skipIf(!namespacesAvailable)(
  'a package is scored first, then tested at its installed version',
  async () => {
    const [{ settings }, registry] = [await withNotes(), await npmRegistry()];
    await registry.publish('notes', '1.0.0', stdioServer(repliesWith([tool('read')])));
    await registry.publish('notes', '2.0.0', 'process.exit(1)');
    const { scanner, expectResult, heard } = await startScanner(
      { ...settings, startTest: { delaySeconds: 0 } },
      { sandbox: { registries: { npm: registry.url } } },
    );
    await scanner.request(npmTarget(), 'changed');
    await expectResult({ startTest: { outcome: 'verified' }, quality: { complianceVerified: true } });
    expect(heard[0]).toMatchObject({ startTest: null, safety: { score: 100 } });
  },
);
