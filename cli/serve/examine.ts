import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type pg from 'pg';
import { pino } from 'pino';
import { isLockHeld } from '../../core/config/folder-lock.js';
import { checkDatabase } from '../../core/db/check.js';
import { openDatabase } from '../../core/db/database.js';
import { findPostgresRunner } from '../../core/db/postgres-binaries.js';
import { withDatabaseOf } from '../../core/db/reach.js';
import { messageOf } from '../../core/model/errors.js';
import type { Check } from '../../core/model/api.js';
import { checkKeys, NO_KEYS_YET } from '../../core/secrets/keys.js';
import { AdminApi } from '../admin-api.js';
import { createSandboxes } from './sandboxes.js';
import { readSettings, type ServeOptions, type Settings } from './settings.js';

const QUIET = pino({ level: 'silent' });

/** Looks at what `serve` would need. It migrates nothing and makes no key. */
export async function examine(options: ServeOptions): Promise<Check[]> {
  const settings = await readSettings(options, process.env);
  const sandboxes = createSandboxes(settings, QUIET, {
    gatewayId: randomUUID(),
    gatewayPort: () => undefined,
    onEgress: () => undefined,
  });
  const confinement = await sandboxes.diagnose().finally(() => sandboxes.close());
  const storage = await examineStorage(settings).catch((error: unknown): Check[] => [
    { name: 'database', ok: false, detail: messageOf(error) },
    { name: 'keys', ok: false, detail: 'they cannot be checked without the database' },
  ]);
  return [...confinement, ...storage];
}

async function examineStorage(settings: Settings): Promise<Check[]> {
  const { folder, databaseUrl } = settings;
  if (await isLockHeld(folder))
    return (await AdminApi.connect({ data: folder.root })).get<Check[]>('/checks');
  if (databaseUrl === undefined && !existsSync(folder.postgres)) {
    if (existsSync(folder.root)) await findPostgresRunner(folder.root);
    return [
      { name: 'database', ok: true, detail: `the embedded one is made in ${folder.root} at the first start` },
      NO_KEYS_YET,
    ];
  }
  return withDatabaseOf(folder, databaseUrl, (connection) => examineDatabase(settings, connection));
}

async function examineDatabase(settings: Settings, connection: pg.ClientConfig): Promise<Check[]> {
  const database = await openDatabase(connection, QUIET, async () => undefined);
  try {
    return [
      await checkDatabase(database.pool),
      await checkKeys(database.prisma, settings.folder, settings.keys),
    ];
  } finally {
    await database.close();
  }
}
