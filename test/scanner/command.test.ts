import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { webListener } from '../sandbox/listeners.js';
import { ENDPOINTS_OFF, factSources } from '../support/fact-sources.js';
import { gatehouse, scratchFolder } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { httpServer, repliesWith, tool } from './small-server.js';

async function scan(args: string[], endpoints: object = ENDPOINTS_OFF) {
  const folder = await scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const config = join(folder, 'config.json');
  await writeFile(config, JSON.stringify({ sandbox: { driver: 'namespaces' }, scanner: { endpoints } }));
  const run = await gatehouse(['scan', '--config', config, ...args], { env: { TMPDIR: folder } });
  expect(await readdir(folder)).toEqual(['config.json']);
  return run;
}

test.skipIf(!namespacesAvailable).each([
  ['everything', []],
  ['filesystem', ['--', '/workspace']],
])('the official %s server is scored from the configured registry, and verified', async (name, args) => {
  const { code, stdout } = await scan(
    [`npm:@modelcontextprotocol/server-${name}@2026.8.31`, '--json', ...args],
    { ...ENDPOINTS_OFF, npm: undefined },
  );
  const { safety, ...report } = JSON.parse(stdout);
  expect({ code, ...report }).toMatchObject({
    code: 0,
    version: '2026.8.31',
    identified: true,
    quality: { complianceVerified: true },
    startTest: { outcome: 'verified' },
    lint: { tools: { length: report.startTest.listed.tools } },
  });
  expect(report.startTest.listed.tools).toBeGreaterThan(5);
  // Its age depends on the day that this runs, so only the age flags may be raised.
  expect(safety.flags.filter(({ id }) => id !== 'stale' && id !== 'abandoned')).toEqual([]);
});

test("the text shows each score's evidence, and a publisher's escapes stay text", async () => {
  const { endpoints, addNpm, advisories } = await factSources();
  addNpm('notes', { manifest: { deprecated: '\u001b[2JUse v2', scripts: { postinstall: 'make' } } });
  advisories.set('npm notes 1.0.0', [
    [{ id: 'GHSA-1', summary: 'Traversal', database_specific: { severity: 'HIGH' } }],
  ]);
  const { code, stdout } = await scan(['npm:notes', '--no-start'], endpoints);
  expect(code).toBe(0);
  for (const line of [
    'notes 1.0.0',
    'Safety 70, caution (formula 1)',
    '  -30  deprecated: Its publisher deprecated it: "[2JUse v2"',
    'Quality 81; up to 95 with all that is unknown (formula 1)',
    '   30  compliance (20%, unverified)',
    '  high      GHSA-1  Traversal',
    'Install scripts: yes',
    'Start test: not run',
  ])
    expect(stdout.split('\n')).toContain(line);
});

test.each([
  [['--min-safety', '100', '--min-quality', '81'], 0, ''],
  [['--min-quality', '82'], 1, 'Quality is 81, which is under 82.\n'],
])('with %j it exits with %i', async (thresholds, code, stderr) => {
  const { endpoints, addPypi } = await factSources();
  addPypi('notes');
  expect(await scan(['pypi:notes', '--no-start', ...thresholds], endpoints)).toMatchObject({ code, stderr });
});

test('with nothing in reach it finishes, says what it could not see, and passes no threshold', async () => {
  const { url, close } = await webListener();
  close();
  const endpoints = Object.fromEntries(Object.keys(ENDPOINTS_OFF).map((source) => [source, url]));
  const { code, stdout } = await scan(['npm:notes', '--no-start', '--json'], endpoints);
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({
    code: 0,
    identified: false,
    safety: { floor: 0, flags: [], unknown: { length: 10 } },
    vulnerabilities: null,
    facts: [{ source: 'npm', problem: expect.stringContaining('ECONNREFUSED') }, {}, {}, {}],
  });
  const gated = await scan(['npm:notes', '--no-start', '--min-safety', '50'], endpoints);
  expect(gated).toMatchObject({ code: 1, stdout: expect.stringContaining('rest on its name alone') });
});

test('a hosted server is unscored, and its start test sets the exit code', async () => {
  const { url, close } = await webListener(httpServer(repliesWith([tool('read')])));
  const { code, stdout } = await scan([url, '--json']);
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({
    code: 0,
    safety: { score: null, band: 'unscored' },
    quality: null,
    startTest: { outcome: 'verified' },
  });
  close();
  expect(await scan([url])).toMatchObject({ code: 1, stdout: expect.stringContaining('Start test: failed') });
});

test.each([
  [['notes'], 2, 'npm:NAME, pypi:NAME or an http(s) URL'],
  [['npm:../notes'], 2, 'expected a package from the registry'],
  [['http://me:secret@127.0.0.1/'], 2, 'not in the URL'],
  [['npm:notes', '--min-safety', 'high'], 2, 'Expected 0 to 100'],
  [['npm:absent'], 1, 'no such entry (HTTP 404). Check the name'],
])('%j exits with %i', async (args, code, message) => {
  const run = await scan(args, (await factSources()).endpoints);
  expect(run).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
  expect(run.stderr).not.toContain('secret');
});
