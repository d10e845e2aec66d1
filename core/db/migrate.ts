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

export interface AppliedMigration {
  readonly name: string;
  readonly checksum: string;
}

interface Migration extends AppliedMigration {
  readonly sql: string;
}

/** Applies the missing migrations in one transaction. Prisma's runner needs a native engine that npm does not serve. */
export async function migrate(client: pg.ClientBase, folder: string = MIGRATIONS_FOLDER): Promise<void> {
  const known = await readMigrations(folder);
  await underLock(client, async () => apply(client, missingFrom(await appliedMigrations(client), known)));
}

/** Builds an empty database up to the `earlier` migrations, lets `fill` put in rows of that time, and applies the rest. */
export async function migrateWith(
  client: pg.ClientBase,
  earlier: readonly AppliedMigration[],
  fill: () => Promise<void>,
): Promise<void> {
  const known = await readMigrations(MIGRATIONS_FOLDER);
  const later = missingFrom(earlier, known);
  await underLock(client, async () => {
    await apply(
      client,
      known.filter((migration) => !later.includes(migration)),
    );
    await fill();
    await apply(client, later);
  });
}

export async function appliedMigrations(client: pg.ClientBase): Promise<AppliedMigration[]> {
  const { rows } = await client.query<AppliedMigration>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE rolled_back_at IS NULL ORDER BY 1',
  );
  return rows;
}

async function underLock(client: pg.ClientBase, work: () => Promise<void>): Promise<void> {
  await client.query('BEGIN');
  try {
    await client.query(`SET LOCAL lock_timeout = '10min'`);
    await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
    await client.query(CREATE_HISTORY);
    await work();
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK').catch(() => undefined);
    throw error;
  }
}

async function apply(client: pg.ClientBase, migrations: readonly Migration[]): Promise<void> {
  for (const { name, sql, checksum } of migrations) {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

function missingFrom(applied: readonly AppliedMigration[], known: readonly Migration[]): Migration[] {
  for (const { name, checksum } of applied) {
    const ours = known.find((migration) => migration.name === name);
    if (!ours) {
      throw new OperatorError(
        `The database is newer than this release, which does not know its migration ${name}; upgrade Gatehouse, or give it a database of its own.`,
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
