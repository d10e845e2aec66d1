import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { PACKAGE_ROOT } from '../config/product.js';
import { OperatorError } from '../model/errors.js';

const MIGRATIONS_FOLDER = join(PACKAGE_ROOT, 'prisma/migrations');

// The lock and the table are Prisma's own, so its tools accept a database that we migrated.
const PRISMA_LOCK = 72_707_369;
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count int NOT NULL DEFAULT 0
  )`;

interface Migration {
  readonly name: string;
  readonly sql: string;
  readonly checksum: string;
}

/** Applies the missing migrations in one transaction. Prisma's runner needs a native engine that npm does not serve. */
export async function migrate(client: pg.ClientBase, folder: string = MIGRATIONS_FOLDER): Promise<void> {
  const migrations = await readMigrations(folder);
  await client.query('BEGIN');
  try {
    await client.query(`SET LOCAL lock_timeout = '10min'`);
    await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
    await client.query(CREATE_HISTORY);
    const { rows } = await client.query<{ name: string; checksum: string }>(
      'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE rolled_back_at IS NULL',
    );
    for (const { name, sql, checksum } of missingFrom(rows, migrations)) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), checksum, name],
      );
    }
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK').catch(() => undefined);
    throw error;
  }
}

function missingFrom(applied: readonly Omit<Migration, 'sql'>[], known: readonly Migration[]): Migration[] {
  for (const { name, checksum } of applied) {
    const ours = known.find((migration) => migration.name === name);
    if (!ours) {
      throw new OperatorError(
        `The database has a migration (${name}) that this release does not know; upgrade Gatehouse, or give it a database of its own.`,
      );
    }
    if (ours.checksum !== checksum) {
      throw new OperatorError(
        `The migration ${name} differs from the one that this database was built with.`,
      );
    }
  }
  return known.filter(({ name }) => !applied.some((row) => row.name === name));
}

async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => {
      // A checkout may have changed the line ends.
      const sql = (await readFile(join(folder, name, 'migration.sql'), 'utf8')).replaceAll('\r\n', '\n');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    }),
  );
}
