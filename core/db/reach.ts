import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { pino } from 'pino';
import type { DataFolder } from '../config/data-folder.js';
import { isLockHeld, lockDataFolder } from '../config/folder-lock.js';
import { connectionFromUrl } from './database.js';
import { connectionAt, EmbeddedPostgres } from './embedded.js';

/** The line of postmaster.pid that names the socket's folder. */
const SOCKET_LINE = 4;

/** For a command that works on the database itself. An embedded one that is not running is started for the while. */
export async function withDatabaseOf<T>(
  folder: DataFolder,
  databaseUrl: string | undefined,
  work: (connection: pg.ClientConfig) => Promise<T>,
): Promise<T> {
  if (databaseUrl !== undefined) return work(connectionFromUrl(databaseUrl));
  if (await isLockHeld(folder)) {
    const lines = (await readFile(join(folder.postgres, 'postmaster.pid'), 'utf8')).split('\n');
    return work(connectionAt(lines[SOCKET_LINE] ?? ''));
  }
  const release = await lockDataFolder(folder);
  try {
    const embedded = await EmbeddedPostgres.start(folder.postgres, pino({ level: 'silent' }));
    return await work(embedded.connection).finally(() => embedded.stop());
  } finally {
    await release();
  }
}
