import { constants } from 'node:fs';
import { access, readFile, realpath, stat } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Mount } from '../model/server.js';

/** True also when the two are the same. Compares text, so resolve links first. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export function exists(path: string): Promise<boolean> {
  return access(path).then(
    () => true,
    () => false,
  );
}

/** Resolves links as far as the path exists. */
export async function realLocation(path: string): Promise<string> {
  if (dirname(path) === path) return path;
  return realpath(path).catch(async () => join(await realLocation(dirname(path)), basename(path)));
}

export async function findProgram(name: string, searchPath: string): Promise<string | undefined> {
  for (const folder of searchPath.split(delimiter).filter((entry) => isAbsolute(entry))) {
    if (await isProgram(join(folder, name))) return join(folder, name);
  }
  return undefined;
}

export async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}

/** The host's mount points. Empty where there is no /proc. */
export async function readMountPoints(): Promise<string[]> {
  const table = await readFile('/proc/self/mountinfo', 'utf8').catch(() => '');
  const points = table
    .split('\n')
    .flatMap((line) => line.split(' ').slice(4, 5))
    .map((point) =>
      point.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8))),
    );
  return [...new Set(points)].sort();
}

/** A read-only bind leaves the file systems mounted below it writable, so each needs a bind of its own. */
export function mountsBelow(mount: Mount, mountPoints: readonly string[]): Mount[] {
  if (mount.write) return [];
  return mountPoints
    .filter((point) => point !== mount.from && isWithin(point, mount.from))
    .map((point) => ({ from: point, to: join(mount.to, relative(mount.from, point)), write: false }));
}
