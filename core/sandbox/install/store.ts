import { createHash, randomBytes } from 'node:crypto';
import { chmod, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { exists } from '../paths.js';
import { makeFolder, replaceFile } from '../support-files.js';

/**
 * Each install has a folder of its own below its server's. It counts only once a record beside it, out
 * of the package's reach, names it; so a crash leaves nothing that could be mistaken for a whole install.
 */
export class InstallStore {
  readonly #root: string;
  /** What this run has made or used. A process may still be running from any of them. */
  readonly #inUse = new Set<string>();

  constructor(root: string) {
    this.#root = root;
  }

  /** `identity` is everything that decides what an install contains. */
  async find(serverId: string, identity: string): Promise<string | undefined> {
    const record = this.#recordOf(serverId, identity);
    const name = await readFile(record, 'utf8').catch(() => '');
    const folder = join(dirname(record), name);
    if (name === '' || !(await exists(folder))) return undefined;
    this.#inUse.add(record).add(folder);
    return folder;
  }

  async begin(serverId: string): Promise<string> {
    // Others may pass through these folders but not list them, so the name keeps an install private.
    const folder = join(this.#folderOf(serverId), randomBytes(12).toString('hex'));
    this.#inUse.add(folder);
    for (const parent of [dirname(this.#root), this.#root, dirname(folder)]) await makeFolder(parent, 0o711);
    await makeFolder(folder, 0o755);
    return folder;
  }

  /** Also deletes this server's installs from earlier runs. */
  async complete(serverId: string, identity: string, folder: string): Promise<void> {
    const record = this.#recordOf(serverId, identity);
    this.#inUse.add(record);
    await replaceFile(record, basename(folder), 0o600);
    for (const entry of await readdir(dirname(folder))) {
      const path = join(dirname(folder), entry);
      // A record that is being written has the record's name and a suffix.
      if (!this.#inUse.has(path.replace(/(?<=\.record)\..*$/, ''))) await removeTree(path);
    }
  }

  async abandon(folder: string): Promise<void> {
    await removeTree(folder);
    this.#inUse.delete(folder);
  }

  discard(serverId: string): Promise<void> {
    return removeTree(this.#folderOf(serverId));
  }

  #folderOf(serverId: string): string {
    if (!/^\w[\w-]*$/.test(serverId)) throw new Error('A server id must be usable as a folder name');
    return join(this.#root, serverId);
  }

  #recordOf(serverId: string, identity: string): string {
    return join(this.#folderOf(serverId), `${createHash('sha256').update(identity).digest('hex')}.record`);
  }
}

export async function removeTree(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  await remove().catch(() => makeRemovable(path).then(remove));
}

/** An install script may leave folders that their own owner cannot write to. */
async function makeRemovable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await makeRemovable(join(folder, entry.name));
}
