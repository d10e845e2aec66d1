import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, chown, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { Client } from '../../core/client-configs/clients.js';
import { userFilesOf } from '../../core/client-configs/places.js';
import { MAX_SETTINGS_MIB } from '../../core/client-configs/settings-text.js';
import { codeOf, InputError, messageOf, OperatorError } from '../../core/model/errors.js';
import { readBytes } from '../../core/text/read-text-file.js';

/** Of the places where a client looks, the first that has a file, or else the usual one. */
export function fileOf(client: Client, { file, project }: { file?: string; project?: boolean }): string {
  if (file !== undefined) return resolve(file);
  const places = project
    ? client.projectFiles.map((name) => resolve(name))
    : userFilesOf(client, { platform: process.platform, home: homedir(), env: process.env });
  const path = places.find((place) => existsSync(place)) ?? places[0];
  if (path === undefined) throw new InputError(`${client.title} has no settings per project.`);
  return path;
}

export async function readIfPresent(path: string): Promise<Buffer | undefined> {
  return existsSync(path) ? readBytes(path, MAX_SETTINGS_MIB) : undefined;
}

/** Replaces the file whole or not at all, keeping its links, owner and mode. Returns where the old content went. */
export async function replaceFile(
  path: string,
  old: Buffer | undefined,
  bytes: Buffer,
): Promise<string | undefined> {
  const real = old ? await realpath(path) : path;
  const draft = `${real}.${randomUUID()}`;
  try {
    await mkdir(dirname(real), { recursive: true });
    await writeFile(draft, bytes, { mode: 0o600, flag: 'wx', flush: true });
    if (old) {
      const { mode, uid, gid } = await stat(real);
      await chmod(draft, mode);
      if (process.getuid?.() === 0) await chown(draft, uid, gid);
    }
    const backup = old && (await backUp(path, old));
    // A running client writes to its file too.
    if (!((await readIfPresent(real)) ?? Buffer.of()).equals(old ?? Buffer.of()))
      throw new Error('it has just been changed; try again');
    await rename(draft, real);
    return backup;
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new OperatorError(`Cannot write ${path}: ${codeOf(error) ?? messageOf(error)}.`);
  }
}

/** No backup ever replaces an earlier one. */
async function backUp(path: string, bytes: Buffer): Promise<string> {
  let backup = `${path}.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${path}.${number}.bak`;
  await writeFile(backup, bytes, { mode: 0o600, flag: 'wx', flush: true });
  return backup;
}
