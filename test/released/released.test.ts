// Opens what releases have written. Never change a kept file to pass: `npm run keep-formats` adds a new version's.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleHeaderSchema } from '../../core/audit/bundle.js';
import { BACKUP_VERSION } from '../../core/backup/format.js';
import { artifactHeader } from '../../scanner/sources/artifact.js';
import { textOf } from '../support/clients.js';
import { createDatabase, query } from '../support/database.js';
import { gatehouse, gatewayForTest, ROOT, scratchFolder } from '../support/gateway.js';
import { migrationsOf } from './sql-dump.js';
import { configWith, configWithNotes, KEPT, ODD_TEXT, PASSWORD, POLICY, SECRET } from './story.js';

const SCHEMA = readdirSync(join(ROOT, 'prisma/migrations'))
  .flatMap((name) => /^\d+/.exec(name) ?? [])
  .sort()
  .at(-1);

const kept = (kind) => readdirSync(KEPT).filter((name) => name.startsWith(`${kind}-`));
const read = (name, file) => readFileSync(join(KEPT, name, file), 'utf8');
const factsOf = (name) => JSON.parse(read(name, 'facts.json'));

async function saved(text) {
  const file = join(await mkdtemp(join(process.env.TEST_SCRATCH, 'kept-')), 'file');
  await writeFile(file, text);
  return file;
}

async function verify(run, { key, checkpoint }, ...more) {
  const trusted = ['--key', key, '--checkpoint', await saved(checkpoint)];
  return JSON.parse((await run(['audit', 'verify', '--json', ...trusted, ...more])).stdout);
}

async function expectCatalog(gateway) {
  const { entries } = await gateway.api('GET', '/catalog/entries?sort=name');
  expect(entries.map(({ name, description }) => [name, description])).toEqual([
    ['com.example/calendar', 'Serves calendar'],
    ['com.example/maps', 'Serves maps'],
    ['com.example/weather', 'Serves weather'],
  ]);
}

async function expectRecords(gateway, facts) {
  const calls = await gateway.calls();
  expect(calls).toMatchObject([
    { actor: 'writer', tool: 'read', decision: 'allowed', outcome: 'ok' },
    { actor: 'writer', tool: 'wipe', decision: 'denied', rules: ['no-wiping'] },
    { actor: 'writer', tool: 'publish', decision: 'allowed', outcome: 'ok', approvedBy: ['admin'] },
    { actor: 'leaver', tool: 'read', argumentsState: 'erased', argumentsText: null },
  ]);
  const { argumentsText, resultText } = await gateway.api('GET', `/calls/${calls[0].id}`);
  expect([JSON.parse(argumentsText).text, textOf(JSON.parse(resultText))]).toEqual([
    ODD_TEXT,
    `read: ${ODD_TEXT}`,
  ]);
  expect(await gateway.api('GET', `/approvals/${facts.approval}`)).toMatchObject({
    status: 'spent',
    grantedBy: ['admin'],
  });
}

async function expectSettings(gateway) {
  expect(await gateway.api('GET', '/policy')).toMatchObject({ text: POLICY, comment: 'Guard the notes' });
  expect((await gateway.api('GET', '/toolsets/reading')).entry.tools).toEqual(['notes__read']);
  expect((await gateway.api('GET', '/servers/stored/entry')).entry).toMatchObject({
    command: 'node',
    env: { KEY: '${secret:notes-key}' },
    egress: ['api.example.com'],
  });
}

async function expectCredentials(gateway, facts) {
  const signIn = await fetch(`${gateway.url}/api/v1/session/password`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: gateway.url },
    body: JSON.stringify({ user: 'writer', password: PASSWORD }),
  });
  expect(signIn.status).toBe(200);
  await expect(gateway.connect('leaver', { token: facts.revokedToken })).rejects.toMatchObject({ code: 401 });
  const writer = await gateway.connect('writer', { token: facts.token });
  const text = SECRET.split('').reverse().join('');
  expect(textOf(await writer.call('notes__check', { text }))).toBe('check: true');
}

/** The server now words one tool differently. Without the old pins, that would pass as a first listing. */
async function expectWhole(facts, options) {
  const config = configWithNotes({ WORDING: 'Reads any file.' });
  const gateway = await gatewayForTest({ config, ...options });
  await expectRecords(gateway, facts);
  await expectSettings(gateway);
  await expectCatalog(gateway);
  await expectCredentials(gateway, facts);
  expect(await gateway.api('GET', '/alerts')).toMatchObject([
    { kind: 'tool-changed', server: 'notes', tool: 'read' },
  ]);
  expect(await gateway.calls({ tool: 'check' })).toMatchObject([{ actor: 'writer', outcome: 'ok' }]);
  const result = await verify((args) => gateway.cli(args), facts.log);
  expect(result).toMatchObject({ ok: true, erasedPayloads: 2, earlierCheckpoints: 1 });
  expect(result.events).toBeGreaterThan(facts.log.events);
}

test('every format is kept at the version that is written today', () => {
  const wanted = [
    `database-${SCHEMA}`,
    `bundle-${bundleHeaderSchema.shape.version.value}`,
    `crawl-${artifactHeader(new Date()).version}`,
    `backup-${BACKUP_VERSION}`,
  ];
  expect(wanted.filter((name) => !existsSync(join(KEPT, name)))).toEqual([]);
});

test.each(kept('database'))('%s is served, whole, and its log grows', async (name) => {
  const facts = factsOf(name);
  const url = await createDatabase();
  await query(url, read(name, 'database.sql'));
  const { master, signing } = facts.keys;
  await expectWhole(facts, {
    env: { DATABASE_URL: url, GATEHOUSE_MASTER_KEY: master, GATEHOUSE_SIGNING_KEY: signing },
  });
  expect((await migrationsOf(url)).at(-1)).toMatch(`${SCHEMA}_`);
});

test.each(kept('backup'))('%s restores into an empty folder, whole', async (name) => {
  const folder = await scratchFolder();
  const restored = await gatehouse([
    'restore',
    join(KEPT, name, 'backup.gz'),
    '--data',
    join(folder, 'data'),
  ]);
  expect(restored).toMatchObject({ code: 0 });
  await expectWhole(factsOf(name), { folder, embedded: true });
});

test.each(kept('bundle'))('%s verifies against its key, and not once it is edited', async (name) => {
  const { log } = factsOf(name);
  const intact = await verify(gatehouse, log, '--bundle', join(KEPT, name, 'bundle.jsonl'));
  expect(intact).toMatchObject({ ok: true, erasedPayloads: 2, withheldPayloads: 0, earlierCheckpoints: 1 });
  expect(intact.events).toBeGreaterThanOrEqual(log.events);

  const edited = await saved(read(name, 'bundle.jsonl').replace('the minutes', 'the secrets'));
  expect((await verify(gatehouse, log, '--bundle', edited)).damage).toMatchObject({ kind: 'edited' });
});

test.each(kept('crawl'))('%s imports', async (name) => {
  // An artifact expires by design, so the copy says that it was crawled now.
  const dated = read(name, 'crawl.jsonl').replaceAll(
    /"(createdAt|observedAt)":"[^"]+"/g,
    `"$1":"${new Date().toISOString()}"`,
  );
  const gateway = await gatewayForTest({ config: configWith() });
  expect(await gateway.cli(['catalog', 'import', await saved(dated)])).toMatchObject({ code: 0 });
  await expectCatalog(gateway);
});

test('a bundle of a later version is refused as that', async () => {
  const later = read('bundle-1', 'bundle.jsonl').replace('"version":1', '"version":99');
  expect(await gatehouse(['audit', 'verify', '--bundle', await saved(later)])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('written by a newer Gatehouse'),
  });
});
