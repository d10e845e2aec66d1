import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDatabase } from '../../test/support/database.js';
import { selectBinary } from './binary-rows.js';

let db;
beforeAll(async () => {
  db = new pg.Client({ connectionString: await createDatabase() });
  await db.connect();
  await db.query(
    'CREATE TABLE samples (n int, name text, bytes bytea, count bigint, time timestamptz, names text[])',
  );
});
afterAll(() => db.end());

const text = fc.string({ unit: 'binary' }).map((value) => value.replaceAll('\0', ''));
const sample = fc.record({
  name: fc.option(
    fc.oneof(
      text,
      text.map((value) => value.repeat(5000)),
    ),
  ),
  bytes: fc.option(fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('hex'))),
  count: fc.option(fc.maxSafeInteger()),
  time: fc.option(fc.integer({ min: Date.UTC(1900, 0), max: Date.UTC(2200, 0) })),
  names: fc.option(fc.array(fc.option(text))),
});

test('rows read as they were written', async () => {
  const readsBack = async (samples) => {
    await db.query('DELETE FROM samples');
    for (const [n, { name, bytes, count, time, names }] of samples.entries()) {
      const values = [n, name, bytes, count, time === null ? null : new Date(time).toISOString(), names];
      await db.query(`INSERT INTO samples VALUES ($1, $2, decode($3, 'hex'), $4, $5, $6)`, values);
    }
    const rows = await selectBinary(
      db,
      'SELECT name, bytes, count, time, names FROM samples ORDER BY n',
      (row) => ({
        name: row.text(),
        bytes: row.hex(),
        count: row.bigint(),
        time: row.timestamp(),
        names: row.list((item) => item.text()),
      }),
    );
    expect(rows).toEqual(samples);
  };
  await fc.assert(fc.asyncProperty(fc.array(sample), readsBack), { seed: 1, numRuns: 40, examples: [[[]]] });
});

test('an array that is no plain list is null, and the next field is still read', async () => {
  const select = `SELECT '{{1},{2}}'::bigint[], '[0:1]={1,2}'::bigint[], '{1,2}'::bigint[]`;
  const lists = (row) => [1, 2, 3].map(() => row.list((item) => item.bigint()));
  expect(await selectBinary(db, select, lists)).toEqual([[null, null, [1, 2]]]);
});

test('a failure on either side rejects, and leaves the connection usable', async () => {
  const read = (row) => row.bigint();
  await expect(
    selectBinary(db, 'SELECT 1 / (9 - n)::bigint FROM generate_series(1, 20) n', read),
  ).rejects.toThrow('division by zero');
  await expect(selectBinary(db, 'SELECT 1::bigint', (row) => [read(row), read(row)])).rejects.toThrow(
    RangeError,
  );
  expect(await selectBinary(db, 'SELECT 7::bigint', read)).toEqual([7]);
});
