import type { Stats } from 'node:fs';
import { chown, stat } from 'node:fs/promises';
import type { Mount } from '../model/server.js';
import type { Account } from './driver.js';

/** Not 65534, which the embedded database runs as. */
const UNPRIVILEGED: Account = { uid: 65_532, gid: 65_532 };

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** The gateway's own account, unless that is root or the platform has none. */
export function defaultAccount(): Account {
  const uid = process.getuid?.() ?? 0;
  return uid === 0 ? UNPRIVILEGED : { uid, gid: process.getgid?.() ?? UNPRIVILEGED.gid };
}

/** Makes a folder of the gateway's writable by the default account. */
export async function handOver(folder: string): Promise<void> {
  if (isRoot()) await chown(folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
}

/** A server runs as the owner of its first writable mount that root does not own. */
export async function accountFor(mounts: readonly Mount[]): Promise<Account> {
  for (const mount of mounts.filter(({ write }) => write)) {
    const { uid, gid } = await stat(mount.from);
    if (uid !== 0) return { uid, gid: gid === 0 ? UNPRIVILEGED.gid : gid };
  }
  return defaultAccount();
}

/** One sentence, with its remedy, for each mount that the account cannot use as granted. */
export async function accessWarnings(mounts: readonly Mount[], account: Account): Promise<string[]> {
  if (process.platform === 'win32') return [];
  const warnings: string[] = [];
  for (const { from, write } of mounts) {
    const stats = await stat(from);
    const needed = 0o4 | (write ? 0o2 : 0) | (stats.isDirectory() ? 0o1 : 0);
    if ((permissionsOf(account, stats) & needed) === needed) continue;
    const remedy = write
      ? `Give it to an ordinary user, such as with: chown -R ${account.uid}:${account.gid} ${from}`
      : `Make it readable, such as with: chmod -R o+rX ${from}`;
    warnings.push(
      `The server runs as uid ${account.uid} and cannot ${write ? 'write to' : 'read'} ${from}. ${remedy}`,
    );
  }
  return warnings;
}

function permissionsOf(account: Account, { uid, gid, mode }: Stats): number {
  if (uid === account.uid) return mode >> 6;
  return gid === account.gid ? mode >> 3 : mode;
}
