import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { migrateWith } from '../db/migrate.js';
import { ConflictError } from '../model/errors.js';
import { copyTargetOf } from './dump.js';
import type { BackupHeader, BackupReader } from './format.js';

const OTHER_TABLES = `SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename <> '_prisma_migrations'`;

const SEQUENCES = `
  SELECT format('SELECT setval(%L, coalesce(max(%I), 0) + 1, false) FROM %I', name, column_name, table_name) AS reset
  FROM information_schema.columns, pg_get_serial_sequence(quote_ident(table_name), column_name) AS name
  WHERE table_schema = current_schema() AND name IS NOT NULL`;

/**
 * Builds the schema as it was when the backup was made, fills it, and migrates it on. All of that is one
 * transaction, so a damaged backup leaves the database empty. `beforeCommit` may still call it off.
 */
export async function loadBackup(
  client: pg.ClientBase,
  reader: BackupReader,
  header: BackupHeader,
  beforeCommit: () => Promise<void>,
): Promise<void> {
  if ((await client.query(OTHER_TABLES)).rowCount !== 0)
    throw new ConflictError('The database is not empty, and a restore replaces nothing; give it a new one.');
  await migrateWith(client, header.migrations, async () => {
    for (const table of header.tables)
      await pipeline(reader.rows(), client.query(copyFrom(`COPY ${copyTargetOf(table)} FROM STDIN`)));
    await reader.finish();
    for (const { reset } of (await client.query<{ reset: string }>(SEQUENCES)).rows)
      await client.query(reset);
    await beforeCommit();
  });
  await client.query('ANALYZE');
}
