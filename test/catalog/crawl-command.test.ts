import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readImportFile } from '../../cli/catalog/import-file.js';
import { rows, startSource } from '../support/catalog.js';
import { cleanEnv, gatehouse, ROOT, scratchFolder } from '../support/gateway.js';

async function setUp(count) {
  const [source, folder] = [await startSource(rows(count)), await scratchFolder()];
  onTestFinished(() => Promise.all([source.close(), rm(folder, { recursive: true })]));
  const [config, out] = [join(folder, 'config.json'), join(folder, 'crawl.jsonl')];
  const sources = { 'official-registry': { url: source.url } };
  await writeFile(config, JSON.stringify({ scanner: { sources, crawler: { requestsPerSecond: 1000 } } }));
  const args = (file = out) => [
    'crawl',
    '--source',
    'official-registry',
    '--config',
    config,
    '--out',
    file,
    '--json',
  ];
  return { source, folder, out, args };
}

async function namesIn(file) {
  const { pages } = await readImportFile(file, undefined);
  return pages.flatMap((page) => page.rows.map((each) => each.server.name));
}

test('a crawl that is killed half-way resumes with nothing lost or doubled', async () => {
  const { source, out, args } = await setUp(450);
  const command = [...args(), '--max-records', '1000'];
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...command], { env: cleanEnv() });
  source.intercept = () => source.pages().length === 3 && child.kill('SIGKILL');
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
  await appendFile(out, '{"source":"official-registry","format":"registry","rows":[{"ser');

  const { code, stdout } = await gatehouse(command);
  expect([code, JSON.parse(stdout).sources]).toMatchObject([
    0,
    [{ key: 'official-registry', records: 250, complete: true }],
  ]);
  expect(await namesIn(out)).toEqual(source.rows.map(({ server }) => server.name));
  expect((await readImportFile(out, undefined)).warnings).toEqual([expect.stringContaining('Line 4')]);
});

test('a run takes 100 records and says so, and a new file can go on from the old one', async () => {
  const { folder, out, args } = await setUp(130);
  const first = await gatehouse(args());
  expect([first.code, JSON.parse(first.stdout).sources]).toMatchObject([
    0,
    [{ records: 100, complete: false }],
  ]);
  expect(first.stderr).toMatch(/--contact[^]*stopped at the bound on records/);
  const next = join(folder, 'next.jsonl');
  await gatehouse([...args(next), '--after', out]);
  expect(await namesIn(next)).toHaveLength(30);
});

test('a file that is no artifact is left alone, and one past 90 days has expired', async () => {
  const { source, out, args } = await setUp(1);
  await writeFile(out, 'my notes\n');
  expect(await gatehouse(args())).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('left as it is'),
  });
  expect([await readFile(out, 'utf8'), source.requests]).toEqual(['my notes\n', []]);

  const aged = (days) =>
    JSON.stringify({
      artifact: 'gatehouse-crawl',
      version: 1,
      createdAt: new Date(Date.now() - days * 86_400_000),
    });
  await writeFile(out, aged(89));
  expect(await namesIn(out)).toEqual([]);
  await writeFile(out, aged(91));
  await expect(namesIn(out)).rejects.toThrow('expired');
});

test("an artifact's times may have any offset", async () => {
  const { out } = await setUp(0);
  const time = new Date().toISOString().replace('Z', '+05:30');
  const next = { url: 'https://registry.example.com/v0.1/servers', updatedSince: time };
  const lines = [
    { artifact: 'gatehouse-crawl', version: 1, createdAt: time },
    { source: 'internal', format: 'registry', origin: next.url, observedAt: time, rows: rows(1), next },
  ];
  await writeFile(out, lines.map((line) => JSON.stringify(line)).join('\n'));
  expect(await namesIn(out)).toHaveLength(1);
});

test.each([
  ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('a saved answer in %s is read, and credited to no registry', async (_, encode) => {
  const { out } = await setUp(0);
  await writeFile(out, encode(JSON.stringify({ servers: rows(2) }, undefined, 2)));
  expect((await readImportFile(out, undefined)).pages).toMatchObject([{ source: 'file', rows: rows(2) }]);
});

test.each([
  ['registry:\n\tnotes: {}\n', 'line 2'],
  ['{"servers": [1,]}', 'not valid JSON'],
  ['[{"name": "search", "description": "A tool"}]', 'no servers in a known format'],
  ['', 'it is empty'],
])('%j is refused with its cause', async (text, cause) => {
  const { out } = await setUp(0);
  await writeFile(out, text);
  await expect(namesIn(out)).rejects.toThrow(cause);
});
