import pg from 'pg';
import { expect, test } from 'vitest';
import { readSchema, schemaDiff } from '../../scripts/schema-diff.mjs';
import { createDatabase, query } from '../../test/support/database.js';
import { migrate } from './migrate.js';

const STRUCTURE = `
  SELECT concat_ws(' ', table_name, column_name, udt_name, datetime_precision, is_nullable, column_default) AS line
    FROM information_schema.columns WHERE table_schema = 'public'
  UNION SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
  UNION SELECT concat_ws(' ', conrelid::regclass, pg_get_constraintdef(oid)) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace AND contype IN ('p', 'f', 'u')
  ORDER BY 1`;

/** Prisma cannot describe its own history table, partial indexes or indexes on expressions. */
const SQL_ONLY = /_prisma_migrations|^CREATE INDEX (\w+_partial|calls_rule_set) /;

async function migrateAt(connectionString) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  await migrate(client).finally(() => client.end());
}

const structureOf = async (url) =>
  (await query(url, STRUCTURE)).map(({ line }) => line).filter((line) => !SQL_ONLY.test(line));

test('the migrations, run by five gateways at once, build what the Prisma schema describes', async () => {
  const [migrated, described] = [await createDatabase(), await createDatabase()];
  await Promise.all(Array.from({ length: 5 }, () => migrateAt(migrated)));
  await query(described, await schemaDiff(undefined, await readSchema(), { connectionString: described }));
  const expected = await structureOf(described);
  expect(expected.length).toBeGreaterThan(50);
  expect(await structureOf(migrated)).toEqual(expected);
});

test('a database from a newer release, or with a changed migration, is refused', async () => {
  const url = await createDatabase();
  await migrateAt(url);
  await query(url, `UPDATE _prisma_migrations SET checksum = 'other'`);
  await expect(migrateAt(url)).rejects.toThrow('differs from');
  await query(url, `UPDATE _prisma_migrations SET migration_name = '9999_future'`);
  await expect(migrateAt(url)).rejects.toThrow('upgrade Gatehouse');
});
