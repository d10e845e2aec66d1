import { existsSync } from 'node:fs';
import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { createDatabase, query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatehouse, gatewayForTest, scratchFolder, startGateway } from '../support/gateway.js';

const ODD_TEXT = 'tab\t line\n\\.\n return\r separator\u2028 Zürich 😀';
const config = { servers: { it: new Fixture().entry() }, policy: ALLOW_ALL };
const folder = await scratchFolder();
const file = join(folder, 'backup.gz');
let original;
let token;
let made;

beforeAll(async () => {
  original = await startGateway({ config, embedded: true });
  await original.api('PUT', '/secrets/key', { value: 'kept-through-a-backup' });
  token = await original.token('dev');
  await (await original.connect('dev', { token })).call('it__echo', { text: ODD_TEXT });
  made = await original.cli(['backup', '--out', file]);
});

afterAll(async () => {
  await original?.dispose();
  await rm(folder, { recursive: true, force: true });
});

async function expectWhole(gateway) {
  expect((await gateway.cli(['audit', 'verify'])).code).toBe(0);
  expect((await gateway.calls()).map(({ argumentsText }) => JSON.parse(argumentsText).text)).toEqual([
    ODD_TEXT,
  ]);
  expect(await gateway.api('GET', '/secrets')).toMatchObject([{ name: 'key' }]);
  expect(
    textOf(await (await gateway.connect('dev', { token })).call('it__echo', { text: 'again' })),
  ).toContain('again');
  const { events } = await gateway.api('GET', '/audit/events?action=audit.exported');
  expect(events.at(-1).details).toEqual({ backup: true, keys: true });
}

test('a backup of a running gateway restores into an empty folder, whole, and its log verifies', async () => {
  expect(made).toMatchObject({ code: 0, stderr: expect.stringContaining('holds the master key') });
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  const target = await scratchFolder();
  const restore = () => gatehouse(['restore', file, '--data', join(target, 'data')]);
  expect((await restore()).code).toBe(0);
  expect(await restore()).toMatchObject({ code: 1, stderr: expect.stringContaining('replaces nothing') });
  await expectWhole(await gatewayForTest({ config, embedded: true, folder: target }));
});

test('a stopped gateway moves to an outside PostgreSQL, and keeps its folder', async () => {
  await original.stop();
  const second = join(folder, 'second.gz');
  const { stdout } = await original.cli(['backup', '--out', second, '--no-keys', '--json']);
  expect(JSON.parse(stdout).keys).toEqual([]);
  const masterKey = (await readFile(join(original.data, 'master.key'), 'utf8')).trim();
  expect(gunzipSync(await readFile(second)).includes(masterKey)).toBe(false);

  const env = { DATABASE_URL: await createDatabase() };
  expect((await original.cli(['restore', second], { env })).code).toBe(0);
  expect((await original.cli(['restore', second], { env })).stderr).toContain('not empty');
  await original.start({ env });
  await expectWhole(original);
});

const edited = (change) => (bytes) => gzipSync(change(gunzipSync(bytes).toString()));

test.each([
  ['cut short', (bytes) => bytes.subarray(0, -30), 'damaged or cut short'],
  [
    'without its last tables',
    edited((text) => text.slice(0, text.lastIndexOf('\\.\n'))),
    'damaged or cut short',
  ],
  ['of another kind', () => 'servers: {}', 'is not a backup'],
  ['of a newer format', edited((text) => text.replace('"version":1', '"version":2')), 'newer Gatehouse'],
  ['of a newer schema', edited((text) => text.replace('"0001_', '"9001_')), 'newer than this release'],
])('a file %s is refused, and leaves nothing behind', async (name, change, problem) => {
  const [bad, data] = [join(folder, `${name}.gz`), join(folder, name)];
  await writeFile(bad, change(await readFile(file)));
  const env = name === 'cut short' ? {} : { DATABASE_URL: await createDatabase() };
  expect((await gatehouse(['restore', bad, '--data', data], { env })).stderr).toContain(problem);
  expect(['postgres', 'master.key'].filter((entry) => existsSync(join(data, entry)))).toEqual([]);
  const tables = `SELECT FROM pg_tables WHERE schemaname = 'public'`;
  expect(env.DATABASE_URL ? await query(env.DATABASE_URL, tables) : []).toEqual([]);
});
