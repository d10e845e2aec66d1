import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGzip } from 'node:zlib';
import { pino } from 'pino';
import { dumpDatabase } from '../../core/backup/dump.js';
import type { BackupHeader } from '../../core/backup/format.js';
import { type DataFolder, locateDataFolder, readFileIfPresent } from '../../core/config/data-folder.js';
import { type Database, openDatabase, withClient } from '../../core/db/database.js';
import { withDatabaseOf } from '../../core/db/reach.js';
import { readSetting } from '../../core/db/settings.js';
import { codeOf, InputError, messageOf, OperatorError } from '../../core/model/errors.js';
import { type GivenKeys, readGivenKeys } from '../../core/secrets/keys.js';
import { Journal, membersOf, saltedDetails } from '../../gateway/audit/journal.js';
import { note, printJson } from '../output.js';
import { saveFile } from '../save-file.js';

/** Most of a database is ciphertext in hex, on which a higher level gains little. */
const GZIP = { level: 3 };

export interface BackupOptions {
  readonly out: string;
  readonly keys: boolean;
  readonly data?: string;
  readonly json?: boolean;
}

export async function backUp(
  { out, keys: withKeys, data, json }: BackupOptions,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  if (json && out === '-')
    throw new InputError('--json needs a file for --out, since both would go to stdout.');
  const folder = locateDataFolder(data, env);
  const databaseUrl = env.DATABASE_URL || undefined;
  if (databaseUrl === undefined && !existsSync(folder.postgres))
    throw new InputError(
      `There is no database in ${folder.root}; name its folder with --data, or set DATABASE_URL.`,
    );

  let keys: BackupHeader['keys'] = {};
  const readKeys = async (): Promise<typeof keys> =>
    (keys = withKeys ? await keysIn(folder, readGivenKeys(env)) : {});
  await withDatabaseOf(folder, databaseUrl, async (connection) => {
    // A backup is made before an upgrade, so it must migrate nothing.
    const database = await openDatabase(connection, pino({ level: 'silent' }), async () => undefined);
    await putOnRecord(database, withKeys).finally(() => database.close());
    await withClient(connection, (client) =>
      saveFile(
        pipeline(dumpDatabase(client, readKeys), createGzip(GZIP), () => undefined),
        out,
      ).catch((error: unknown) => Promise.reject(explain(error, out))),
    );
  });

  const held = (['master', 'signing'] as const).filter((key) => keys[key] !== undefined);
  if (json) return printJson({ file: out, bytes: (await stat(out)).size, keys: held });
  const missing = (['master', 'signing'] as const).filter((key) => !held.includes(key));
  if (out !== '-') note(`Wrote ${out}.`);
  if (keys.master) note('It holds the master key, so whoever has it can read every secret and payload.');
  if (missing.length > 0)
    note(
      `It lacks the ${missing.join(' and the ')} key, without which it is of no use. Keep a copy elsewhere.`,
    );
}

/** A backup is an export of every payload. */
async function putOnRecord({ pool, prisma }: Database, withKeys: boolean): Promise<void> {
  if (!(await readSetting(prisma, 'keyring').catch(() => undefined)))
    throw new InputError('No gateway has used this database yet, so there is nothing to back up.');
  const details = saltedDetails(JSON.stringify({ data: { backup: true, keys: withKeys } }));
  await new Journal(pool, () => undefined).append(membersOf({ action: 'audit.exported' }), details);
}

/** A file that the environment overrides may be an old one. */
async function keysIn(folder: DataFolder, given: GivenKeys): Promise<BackupHeader['keys']> {
  const read = async (path: string): Promise<string | undefined> => (await readFileIfPresent(path))?.trim();
  return {
    master: given.master ? undefined : await read(folder.masterKey),
    signing: given.signing ? undefined : await read(folder.signingKey),
  };
}

function explain(error: unknown, out: string): unknown {
  if (error instanceof OperatorError) return error;
  const isOurFile = error instanceof Error && ('path' in error || codeOf(error) === 'ENOSPC');
  return isOurFile
    ? new InputError(`Cannot write ${out} (${codeOf(error)}).`)
    : new OperatorError(`The backup broke off (${messageOf(error)}).`);
}
