import { spawn } from 'node:child_process';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { dumpTables } from '../support/database.js';
import { cleanEnv, gatehouse, ROOT, startGateway } from '../support/gateway.js';
import { clientOf, jsonLines, POLICY, witnessServer } from './harness.js';

const HELD = 'held-by-the-gateway-5f2c';
const TOKEN = `ghp_${'Pl4nted'.repeat(6)}`;
const PRIVATE = 'an ordinary sentence, in Zürich';

let gateway;
let buyer;
let bundle;

beforeAll(async () => {
  const servers = {
    tools: witnessServer({ env: { HELD: '${env:HELD}' } }),
    quiet: witnessServer({ payloads: 'metadata' }),
  };
  gateway = await startGateway({
    config: { policy: POLICY, servers },
    env: { HELD, GATEHOUSE_LOG_LEVEL: 'debug' },
  });
  bundle = join(gateway.folder, 'bundle.jsonl');
  buyer = await clientOf(gateway, 'buyer');
  await buyer.call('tools__echo', { text: PRIVATE });
});
afterAll(async () => {
  await buyer?.close();
  await gateway?.dispose();
});

async function audit(...args) {
  const { code, stdout, stderr } = await gateway.cli(['audit', ...args]);
  if (code !== 0) throw new Error(`Exit ${code}: ${stdout}${stderr}`);
  return stdout;
}

const offline = (...args) =>
  gatehouse(['audit', 'verify', ...args], { env: { GATEHOUSE_DATA: join(gateway.folder, 'none') } });

test('a planted secret reaches the server, and is in no table, log or export', async () => {
  const args = { note: HELD, nested: JSON.stringify({ token: 'nested-pl4nted', also: TOKEN }) };
  expect(JSON.parse(textOf(await buyer.call('tools__echo', args)))).toEqual(args);
  expect(textOf(await buyer.call('tools__leak'))).toContain(HELD);
  await buyer.call(`tools__${HELD}`, { password: 'refused-pl4nted' }).catch(() => undefined);
  await buyer.call('quiet__echo', { text: 'unkept-pl4nted' });

  const exports = await Promise.all([
    audit('export', '--out', '-'),
    ...['table', 'jsonl', 'csv', 'ocsf'].map((format) => audit('search', '--all', '--format', format)),
  ]);
  const tables = await dumpTables(gateway.databaseUrl);
  for (const text of [tables, gateway.run.stderr, ...exports])
    expect(text).not.toMatch(new RegExp(`${HELD}|pl4nted`, 'i'));
  for (const text of exports) expect(text).toContain('an ordinary sentence');
  expect(tables).toContain('"tool\\":\\"leak');
  expect(tables).not.toContain('an ordinary sentence');
});

test('only auditors and admins read payloads, and only admins erase them', async () => {
  const statusesFor = async (role) => {
    const headers = {
      authorization: `Bearer ${await gateway.token(`an-${role}`, { kind: 'api', roles: [role] })}`,
    };
    const routes = [
      'GET /calls',
      'GET /calls/changes',
      'GET /audit/events',
      'GET /audit/export?event=0',
      'POST /audit/prune',
    ];
    const send = async ([method, path]) =>
      (await fetch(`${gateway.url}/api/v1${path}`, { method, headers })).status;
    return Promise.all(routes.map((route) => send(route.split(' '))));
  };
  expect(await statusesFor('approver')).toEqual([403, 403, 403, 403, 403]);
  expect(await statusesFor('auditor')).toEqual([200, 200, 200, 200, 403]);
});

test("users' text stays text in a terminal and in a spreadsheet", async () => {
  const forger = await clientOf(gateway, 'forger');
  for (const name of ['=1+1', ' @SUM(1)', 'a;=2', '\x1b[2J\n\u009b\u202e'])
    await forger.call(name, { name }).catch(() => undefined);
  await forger.close();
  const [csv, ...others] = await Promise.all(
    ['csv', 'table', 'jsonl', 'ocsf'].map((format) =>
      audit('search', '--user', 'forger', '--format', format),
    ),
  );
  for (const text of [csv, ...others]) expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(csv.trimEnd().split('\n')).toHaveLength(5);
  for (const cell of [",'=1+1,", ",' @SUM(1),", ',"a;=2",']) expect(csv).toContain(cell);
  expect(jsonLines(others[1])[0].arguments).toEqual({ name: '\x1b[2J\n\u009b\u202e' });
});

test('a call that a search lists can be shown by its id, with its whole arguments and its result', async () => {
  const text = `${'long '.repeat(30)}\u001B[2J end`;
  await buyer.call('tools__echo', { text });
  await expect.poll(() => audit('search', '--limit', '1')).toMatch(/ ok /);
  const [id] = (await audit('search', '--limit', '1')).split('\n')[1].split(' ');

  const shown = await audit('show', id);
  expect(shown).toMatch(/^User +buyer$/m);
  expect(shown).toMatch(/^Request +tools\/call echo$/m);
  expect(shown).toContain(`Arguments     ${JSON.stringify({ text })}\n`);
  expect(shown).toMatch(/^Result .*long .* end/m);
  expect(shown).not.toContain('\u001B');
  expect(JSON.parse(await audit('show', id, '--json'))).toMatchObject({ id, resultState: 'whole' });
  await expect(audit('show', crypto.randomUUID())).rejects.toThrow('Exit 1: There is no call with the id');
});

test("a search by a client's name for a tool says which name is on record", async () => {
  const { stderr } = await gateway.cli(['audit', 'search', '--tool', 'tools__echo']);
  expect(stderr).toContain('Try: --server tools --tool echo');
});

test('OCSF output has what API Activity requires', async () => {
  await buyer.call('tools__forbidden').catch(() => undefined);
  expect(jsonLines(await audit('search', '--rule', 'not-that', '--format', 'ocsf'))).toMatchObject([
    {
      category_uid: 6,
      class_uid: 6003,
      activity_id: 99,
      type_uid: 600_399,
      severity_id: 2,
      status_id: 2,
      time: expect.any(Number),
      metadata: { version: '1.3.0', product: { vendor_name: 'Gatehouse' } },
      actor: { user: { name: 'buyer' } },
      api: { operation: 'tools/call', service: { name: 'tools' } },
      src_endpoint: { name: expect.stringContaining('test-client') },
      resources: [{ name: 'forbidden' }],
    },
  ]);
});

test('--follow prints the latest calls and then the new ones that match', async () => {
  await buyer.call('tools__fail', { n: 1 });
  const args = [
    'audit',
    'search',
    '--follow',
    '--outcome',
    'error',
    '--format',
    'jsonl',
    '--data',
    gateway.data,
  ];
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], { env: cleanEnv() });
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  const printed = () => jsonLines(output).map((call) => call.arguments.n);
  try {
    await expect.poll(printed).toEqual([1]);
    await buyer.call('tools__echo', { n: 2 });
    await buyer.call('tools__fail', { n: 3 });
    await expect.poll(printed).toEqual([1, 3]);
  } finally {
    child.kill();
  }
});

describe('a bundle', () => {
  let text;
  beforeAll(async () => {
    await writeFile(join(gateway.folder, 'key'), await audit('key'));
    await writeFile(join(gateway.folder, 'checkpoint'), (await audit('checkpoint')).replaceAll('\n', '\r\n'));
    await audit('export', '--out', bundle);
    text = await readFile(bundle, 'utf8');
  });

  test('may be named without --bundle, but not twice', async () => {
    expect(await offline(bundle)).toMatchObject({ code: 0, stdout: expect.stringContaining('Verified') });
    expect(await offline(bundle, '--bundle', bundle)).toMatchObject({ code: 2, stdout: '' });
  });

  test('is private, and verifies with no gateway against a pinned key and an earlier checkpoint', async () => {
    const trust = ['--key', join(gateway.folder, 'key'), '--checkpoint', join(gateway.folder, 'checkpoint')];
    expect((await stat(bundle)).mode & 0o777).toBe(0o600);
    expect(await offline('--bundle', bundle, ...trust)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Verified'),
      stderr: '',
    });
    expect(JSON.parse(await audit('verify', '--json', ...trust))).toMatchObject({
      ok: true,
      earlierCheckpoints: 1,
    });
  });

  test.each([
    ['UTF-8 with a mark and CRLF', (saved) => `\ufeff${saved.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (saved) => Buffer.from(`\ufeff${saved}`, 'utf16le')],
    [
      'big-endian UTF-16 with no mark or last line end',
      (saved) => Buffer.from(saved.trimEnd(), 'utf16le').swap16(),
    ],
    [
      'JSON with its escapes written out',
      (saved) =>
        jsonLines(saved)
          .map((line) => JSON.stringify(line))
          .join('\n\n'),
    ],
  ])('verifies after it was saved as %s', async (_name, resave) => {
    await writeFile(bundle, resave(text));
    expect((await offline('--bundle', bundle)).code).toBe(0);
  });

  test('that was edited exits 1, and a file that is none exits 2', async () => {
    const { position } = jsonLines(text).find(({ payload }) => payload?.includes(PRIVATE));
    await writeFile(bundle, text.replace('ordinary', 'unusual'));
    expect(await offline('--bundle', bundle)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`Event ${position} was edited`),
    });
    expect(await offline('--bundle', gateway.configFile)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not an audit bundle'),
    });
  });
});

test('erasing asks for --yes, and is itself on record', async () => {
  expect((await gateway.cli(['audit', 'erase', 'buyer'])).code).toBe(2);
  expect(await audit('search', '--text', 'zürich')).toContain(PRIVATE);
  await audit('erase', 'buyer', '--yes');
  expect(await audit('search', '--user', 'buyer', '--server', 'tools')).not.toContain('{');
  expect(await audit('events', '--action', 'audit.erased')).toMatch(/admin .* user=buyer/);
  expect(await audit('verify')).toContain('erased on record');
});
