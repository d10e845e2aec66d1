import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { BackupReader, type BackupHeader } from '../../core/backup/format.js';
import { loadBackup } from '../../core/backup/load.js';
import {
  createDataFolder,
  type DataFolder,
  locateDataFolder,
  readFileIfPresent,
  writePrivateFile,
} from '../../core/config/data-folder.js';
import { withClient } from '../../core/db/database.js';
import { withDatabaseOf } from '../../core/db/reach.js';
import { ConflictError, messageOf, OperatorError } from '../../core/model/errors.js';
import { note, printJson } from '../output.js';

export interface RestoreOptions {
  readonly data?: string;
  readonly json?: boolean;
}

export async function restore(
  file: string,
  { data, json }: RestoreOptions,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const folder = locateDataFolder(data, env);
  const databaseUrl = env.DATABASE_URL || undefined;
  const reader = new BackupReader(file);
  try {
    const header = await reader.header();
    await restoreInto(folder, databaseUrl, reader, header);
    const { time, release, keys } = header;
    if (json) return await printJson({ time, release, data: folder.root, keys: Object.keys(keys) });
    note(
      `Restored the backup of ${time} into ${databaseUrl ? 'the database of DATABASE_URL' : folder.root}.`,
    );
    if (!keys.master) note('It held no master key. Give the gateway the old one, as GATEHOUSE_MASTER_KEY.');
    if (!keys.signing)
      note('It held no signing key. Give the gateway the old one, as GATEHOUSE_SIGNING_KEY.');
    note('Start the gateway, and check its log with: gatehouse audit verify');
  } finally {
    await reader.close();
  }
}

async function restoreInto(
  folder: DataFolder,
  databaseUrl: string | undefined,
  reader: BackupReader,
  header: BackupHeader,
): Promise<void> {
  const isEmbedded = databaseUrl === undefined;
  if (isEmbedded && existsSync(folder.postgres))
    throw new ConflictError(
      `${folder.root} already has a database, and a restore replaces nothing; choose an empty folder with --data.`,
    );
  const keyFiles = await keyFilesToWrite(folder, header);
  await createDataFolder(folder);
  const writeKeys = async (): Promise<void> => {
    for (const [path, key] of keyFiles) await writePrivateFile(path, `${key}\n`);
  };
  // An empty database left behind would stand in the way of the next try.
  let isOursToRemove = false;
  await withDatabaseOf(folder, databaseUrl, (connection) =>
    withClient(connection, (client) => loadBackup(client, reader, header, writeKeys)).catch(
      (error: unknown) => {
        isOursToRemove = isEmbedded;
        throw error instanceof OperatorError
          ? error
          : new OperatorError(`Nothing was restored: ${messageOf(error)}.`);
      },
    ),
  ).finally(() => (isOursToRemove ? rm(folder.postgres, { recursive: true, force: true }) : undefined));
}

async function keyFilesToWrite(folder: DataFolder, { keys }: BackupHeader): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const [path, key] of [
    [folder.masterKey, keys.master],
    [folder.signingKey, keys.signing],
  ] as const) {
    const present = (await readFileIfPresent(path))?.trim();
    if (key === undefined || key === present) continue;
    if (present !== undefined)
      throw new ConflictError(
        `${path} is another key than the backup's, and a restore replaces nothing; choose an empty folder with --data.`,
      );
    files.set(path, key);
  }
  return files;
}
