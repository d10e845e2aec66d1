import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { query } from '../support/database.js';
import { ROOT } from '../support/gateway.js';

const TABLES = `
  SELECT quote_ident(relname) AS name,
    ARRAY(SELECT quote_ident(attname) FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns
  FROM pg_class AS c WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace ORDER BY 1`;

const SEQUENCES = `
  SELECT format('SELECT setval(%L, %s);', sequencename, last_value) AS line
  FROM pg_sequences WHERE schemaname = 'public' AND last_value IS NOT NULL ORDER BY 1`;

const HISTORY = `
  SELECT format('CREATE TABLE _prisma_migrations (%s, PRIMARY KEY (id));', string_agg(
    concat_ws(' ', attname, format_type(atttypid, atttypmod), 'DEFAULT ' || pg_get_expr(adbin, adrelid)), ', ' ORDER BY attnum)) AS line
  FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = '_prisma_migrations'::regclass AND attnum > 0`;

export async function migrationsOf(url) {
  return (await query(url, 'SELECT migration_name FROM _prisma_migrations ORDER BY 1')).map(
    (row) => row.migration_name,
  );
}

/**
 * Plain SQL that builds the database again with none of the product's code; the embedded PostgreSQL has no pg_dump.
 * pg-boss's schema is left out: it holds nothing that lasts, and pg-boss makes it.
 */
export async function dumpAsSql(url) {
  const linesOf = async (text) => (await query(url, text)).map(({ line }) => line);
  const parts = (await migrationsOf(url)).map((name) =>
    readFileSync(join(ROOT, 'prisma/migrations', name, 'migration.sql'), 'utf8'),
  );
  // As a replica, it checks no foreign key and fires no trigger.
  parts.push(...(await linesOf(HISTORY)), 'SET session_replication_role = replica;');
  for (const { name, columns } of await query(url, TABLES)) {
    const values = columns.map((column) => `quote_nullable(${column}::text)`).join();
    const rows = await linesOf(`SELECT '(' || concat_ws(', ', ${values}) || ')' AS line FROM ${name}`);
    if (rows.length > 0)
      parts.push(`INSERT INTO ${name} (${columns.join(', ')}) VALUES\n${rows.join(',\n')};`);
  }
  return `${[...parts, ...(await linesOf(SEQUENCES))].join('\n')}\n`;
}
