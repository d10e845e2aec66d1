import pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { PRODUCT } from '../config/product.js';
import { appliedMigrations } from '../db/migrate.js';
import { BACKUP_FORMAT, BACKUP_VERSION, type BackupHeader, END_OF_TABLE } from './format.js';

/** The history of migrations is in the header. The rest speaks of processes that a restore does not bring back. */
const LEFT_OUT = ['_prisma_migrations', 'replicas', 'homes', 'mcp_sessions'];

const SNAPSHOT = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL DateStyle = ISO; SET LOCAL TimeZone = UTC; SET LOCAL extra_float_digits = 3; SET LOCAL lock_timeout = '1min'`;

const TABLES = `
  SELECT relname::text AS name,
    ARRAY(SELECT attname::text FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum) AS columns,
    ARRAY(SELECT parent.relname::text FROM pg_constraint JOIN pg_class AS parent ON parent.oid = confrelid
      WHERE conrelid = c.oid AND confrelid <> c.oid) AS parents
  FROM pg_class AS c
  WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND relname <> ALL ($1) ORDER BY 1`;

type Table = BackupHeader['tables'][number];

export function copyTargetOf({ name, columns }: Table): string {
  return `${pg.escapeIdentifier(name)} (${columns.map(pg.escapeIdentifier).join()})`;
}

/** The text of a backup, from one snapshot, while the gateway goes on working. */
export async function* dumpDatabase(
  client: pg.ClientBase,
  readKeys: () => Promise<BackupHeader['keys']>,
): AsyncGenerator<string | Buffer> {
  await client.query(SNAPSHOT);
  const tables = parentsFirst((await client.query<Table & { parents: string[] }>(TABLES, [LEFT_OUT])).rows);
  const header: BackupHeader = {
    format: BACKUP_FORMAT,
    version: BACKUP_VERSION,
    release: PRODUCT.version,
    time: new Date().toISOString(),
    migrations: await appliedMigrations(client),
    tables,
    keys: await readKeys(),
  };
  yield `${JSON.stringify(header)}\n`;
  for (const table of tables) {
    yield* client.query(copyTo(`COPY ${copyTargetOf(table)} TO STDOUT`)) as AsyncIterable<Buffer>;
    yield `${END_OF_TABLE}\n`;
  }
  await client.query('COMMIT');
}

function parentsFirst(tables: readonly (Table & { parents: readonly string[] })[]): Table[] {
  const placed = new Map<string, Table>();
  const place = ({ name, columns, parents }: (typeof tables)[number]): void => {
    for (const parent of tables) if (parents.includes(parent.name)) place(parent);
    if (!placed.has(name)) placed.set(name, { name, columns });
  };
  for (const table of tables) place(table);
  return [...placed.values()];
}
