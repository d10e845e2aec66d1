import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { withClient } from '../../core/db/database.js';
import { startFilledGateway } from '../bench/filled-gateway.js';
import { query } from '../support/database.js';
import { until } from '../support/gateway.js';
import { tamper } from './harness.js';

// A log and a bundle long enough to be checked in threads, which only the built product has.

const CALLS = 6500;
const WITHOUT_THREADS = 'checked without threads';
const IN_SNAPSHOT = `FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
  AND (query LIKE 'COPY%' OR query LIKE '%TRANSACTION SNAPSHOT%')`;
let gateway;
let events;

const sql = (text) => query(gateway.databaseUrl, text);
const verify = () => gateway.api('POST', '/audit/verify', {});

beforeAll(async () => {
  ({ gateway } = await startFilledGateway(CALLS));
  ({ events } = await gateway.api('GET', '/audit/status'));
});
afterAll(() => gateway.dispose());

describe('in the database', () => {
  beforeAll(() =>
    sql('CREATE TABLE kept_events AS TABLE audit_events; CREATE TABLE kept_calls AS TABLE calls'),
  );
  afterEach(() =>
    tamper(
      gateway.databaseUrl,
      `DELETE FROM audit_events WHERE position < 0 OR details = '{}';
       INSERT INTO audit_events SELECT * FROM kept_events ON CONFLICT DO NOTHING;
       DELETE FROM calls WHERE actor = 'seller';
       INSERT INTO calls SELECT * FROM kept_calls ON CONFLICT DO NOTHING`,
    ),
  );

  test('it verifies in threads, which leave no connection behind', async () => {
    const result = await verify();
    expect(result.ok).toBe(true);
    expect(result.events).toBeGreaterThanOrEqual(events);
    expect(gateway.run.stderr).not.toContain(WITHOUT_THREADS);
    await until('the connections to end', async () => (await sql(`SELECT 1 ${IN_SNAPSHOT}`)).length === 0);
  });

  const edit = (positions) => `UPDATE audit_events SET details = '{}' WHERE position IN (${positions})`;
  const drop = (condition) => `DELETE FROM audit_events WHERE position ${condition}`;
  test.each([
    ['the first of edits that different threads find', edit('7499, 7500, 12000'), 'edited', 7499],
    ['a drop at the end of a page', drop('= 4999'), 'missing', 4999],
    ['a drop at the start of a page', drop('= 5000'), 'missing', 5000],
    ['a drop of whole pages', drop('BETWEEN 2500 AND 9999'), 'missing', 2500],
    [
      'an event before the first',
      'INSERT INTO audit_events SELECT -1, hash FROM audit_events LIMIT 1',
      'missing',
      0,
    ],
  ])('%s is named', async (_name, damage, kind, position) => {
    expect((await verify()).ok).toBe(true);
    await tamper(gateway.databaseUrl, damage);
    expect((await verify()).damage).toMatchObject({ kind, position });
  });

  test('a call that the index blames on another user is named by its last event', async () => {
    const [{ position }] = await sql(`
      UPDATE calls SET actor = 'seller' WHERE 11000 = ANY (events)
      RETURNING events[cardinality(events)]::int AS position`);
    expect((await verify()).damage).toMatchObject({ kind: 'index', position });
  });

  test('audit status says how the latest verification came out, and exits 1 on damage', async () => {
    const status = (...options) => gateway.cli(['audit', 'status', ...options]);
    await verify();
    expect(await status()).toMatchObject({ code: 0, stdout: expect.stringContaining('events intact') });
    await tamper(gateway.databaseUrl, edit(12_000));
    await verify();
    expect(await status()).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('damaged. Event 12000 was edited'),
    });
    expect(JSON.parse((await status('--json')).stdout).verification.damage.position).toBe(12_000);
  });

  /** Acts while both threads of a verification wait at their first look at the index. */
  function verifyAround(act) {
    return withClient({ connectionString: gateway.databaseUrl }, async (holder) => {
      await holder.query('BEGIN; LOCK TABLE calls');
      const verifying = verify();
      verifying.catch(() => undefined);
      const waiting = await until('both threads to wait', async () => {
        const rows = await sql(`SELECT pid ${IN_SNAPSHOT} AND wait_event_type = 'Lock'`);
        return rows.length === 2 && rows;
      });
      await act(waiting);
      await holder.query('COMMIT');
      return verifying;
    });
  }

  test('the threads see the log as it was when the verification began', async () => {
    expect((await verifyAround(() => tamper(gateway.databaseUrl, edit(12_000)))).ok).toBe(true);
    expect((await verify()).damage).toMatchObject({ kind: 'edited', position: 12_000 });
  });

  test('a thread that loses its connection gives no verdict, and the next verification works', async () => {
    await expect(verifyAround(([{ pid }]) => sql(`SELECT pg_terminate_backend(${pid})`))).rejects.toThrow(
      /: 50\d /,
    );
    expect((await verify()).ok).toBe(true);
  });

  test('with no connection to spare it is checked all the same, and the log says so', async () => {
    const name = new URL(gateway.databaseUrl).pathname.slice(1);
    const allow = (flag) =>
      query(
        gateway.databaseUrl.replace(name, 'postgres'),
        `ALTER DATABASE ${name} ALLOW_CONNECTIONS ${flag}`,
      );
    await tamper(gateway.databaseUrl, edit(12_000));
    // Fills the pool, since from here on it cannot grow.
    await Promise.all(Array.from({ length: 10 }, () => gateway.api('GET', '/calls/counts?interval=day')));
    await allow(false);
    const result = await verify().finally(() => allow(true));
    expect(result.damage).toMatchObject({ kind: 'edited', position: 12_000 });
    await until('the warning', () => gateway.run.stderr.includes(WITHOUT_THREADS));
  });
});

describe('in a bundle', () => {
  let file;
  let text;
  beforeAll(async () => {
    file = join(gateway.folder, 'bundle.jsonl');
    await gateway.cli(['audit', 'export', '--out', file]);
    text = await readFile(file, 'utf8');
  });

  async function verifyAs(content) {
    expect(content.length).toBeGreaterThan(16 << 20);
    await writeFile(file, content);
    const { code, stdout } = await gateway.cli(['audit', 'verify', '--bundle', file, '--json']);
    return { code, ...JSON.parse(stdout) };
  }
  const startOf = (position) => text.indexOf(`{"position":${position},`);
  const withoutSalt = (content, position) =>
    content.replace(new RegExp(`^(\\{"position":${position},.*)salt`, 'm'), '$1sand');

  test.each([
    ['as it was written', () => text],
    [
      'as UTF-16 with Windows line ends',
      () => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    ],
  ])('it verifies %s', async (_name, save) => {
    const count = text.match(/^\{"position"/gm).length;
    expect(await verifyAs(save())).toMatchObject({ code: 0, ok: true, events: count });
  });

  test.each([
    ['the first of two edits', () => withoutSalt(withoutSalt(text, 9100), 9000), 'edited', 9000],
    ['a drop', () => text.slice(0, startOf(700)) + text.slice(startOf(701)), 'missing', 700],
    ['a cut in a line', () => text.slice(0, startOf(12_500) + 300), 'edited', 12_500],
    ['a cut between lines', () => text.slice(0, startOf(12_500)), 'missing', 12_500],
  ])('%s is named', async (_name, damage, kind, position) => {
    expect(await verifyAs(damage())).toMatchObject({ code: 1, damage: { kind, position } });
  });
});
