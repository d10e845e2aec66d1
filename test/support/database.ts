import { randomUUID } from 'node:crypto';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { pino } from 'pino';
import { EmbeddedPostgres } from '../../core/db/embedded.js';

export async function startDatabaseServer() {
  const folder = await mkdtemp(join(tmpdir(), 'gatehouse-postgres-'));
  await chmod(folder, 0o711);
  const server = await EmbeddedPostgres.start(join(folder, 'postgres'), pino({ level: 'silent' }));
  return {
    host: server.connection.host,
    async stop() {
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function urlOf(name) {
  return `postgresql://gatehouse@localhost/${name}?host=${encodeURIComponent(process.env.TEST_DATABASE_HOST)}`;
}

export async function query(url, text, values) {
  const client = new pg.Client({
    connectionString: url,
    connectionTimeoutMillis: 60_000,
    query_timeout: 150_000,
  });
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Returns the URL of a new, empty database. */
export async function createDatabase() {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(urlOf('postgres'), `CREATE DATABASE ${name}`);
  return urlOf(name);
}

/** Every row of every table, as text, for proving that something is stored nowhere. */
export async function dumpTables(url) {
  const tables = await query(url, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  let text = '';
  for (const { tablename } of tables) {
    for (const row of await query(url, `SELECT * FROM "${tablename}"`)) {
      text += `${Object.values(row)
        .map((value) => (Buffer.isBuffer(value) ? value.toString('latin1') : JSON.stringify(value)))
        .join(' ')}\n`;
    }
  }
  return text;
}
