import { realpath } from 'node:fs/promises';
import { basename, dirname, join, posix } from 'node:path';
import { codeOf, InputError, messageOf } from '../model/errors.js';
import type { Mount } from '../model/server.js';
import { INSIDE } from './driver.js';
import { isWithin, realLocation } from './paths.js';

export interface MountRules {
  readonly dataDir: string;
  readonly scratchDir: string;
  readonly engineSockets: readonly string[];
  readonly readOnlyPaths: readonly string[];
  /** Where set, every mount lies below one of these, or in the scratch folder. */
  readonly roots?: readonly string[];
}

const KERNEL_FOLDERS = ['/proc', '/sys', '/dev'];

/** Gives the mounts with links resolved and parents first, or throws the first rule that one breaks. */
export async function resolveMounts(mounts: readonly Mount[], rules: MountRules): Promise<Mount[]> {
  const resolved: Mount[] = [];
  const parentsFirst = mounts
    .map((mount) => ({ ...mount, to: posix.resolve(mount.to) }))
    .sort((a, b) => a.to.length - b.to.length);
  for (const written of parentsFirst) {
    const from = await realpath(written.from).catch((error: unknown) => {
      const cause = codeOf(error) === 'ENOENT' ? 'it does not exist' : messageOf(error);
      throw new InputError(`Cannot mount ${written.from}: ${cause}.`);
    });
    const mount = { ...written, from };
    const fault = (await sourceFault(mount, rules)) ?? (await targetFault(mount, resolved));
    const link = from === written.from ? '' : ` (which leads to ${from})`;
    if (fault !== undefined) throw new InputError(`Cannot mount ${written.from}${link}: ${fault}.`);
    resolved.push(mount);
  }
  return resolved;
}

async function sourceFault({ from, write }: Mount, rules: MountRules): Promise<string | undefined> {
  const overlaps = async (path: string): Promise<boolean> => {
    const real = await realLocation(path);
    if (isWithin(real, from) || isWithin(from, real)) return true;
    // Whoever can replace a link on the way to a path can put something else in its place.
    return write && (await stepsTo(path)).some((step) => isWithin(step, from));
  };
  const scratch = join(await realLocation(dirname(rules.scratchDir)), basename(rules.scratchDir));
  if (isWithin(from, scratch)) return undefined;

  if (await overlaps(rules.dataDir))
    return `that would expose the gateway's data folder, ${rules.dataDir}. Mount a folder beside it`;
  for (const socket of rules.engineSockets) {
    if (await overlaps(socket)) return `that would expose the container engine's socket, ${socket}`;
  }
  if (KERNEL_FOLDERS.some((folder) => isWithin(from, folder)) && !isWithin(from, '/dev/shm'))
    return "that would expose the host's processes or devices";
  for (const path of write ? rules.readOnlyPaths : []) {
    if (await overlaps(path))
      return `a server could then change the gateway's own ${path}. Mount it read-only, or mount a folder beside it`;
  }
  if (rules.roots === undefined) return undefined;
  const roots = await Promise.all(rules.roots.map(realLocation));
  if (roots.some((root) => isWithin(from, root))) return undefined;
  const allowed = roots.length === 0 ? 'is empty' : `lists ${rules.roots.join(', ')}`;
  return `a server that the config file does not declare may mount only from sandbox.mountRoots, which ${allowed}. List the folder there, in the file given to "gatehouse serve --config", or use one in ${rules.scratchDir}`;
}

/** Where each component of a path really lies, before that component is itself followed. */
async function stepsTo(path: string): Promise<string[]> {
  const parent = dirname(path);
  if (parent === path) return [];
  return [...(await stepsTo(parent)), join(await realLocation(parent), basename(path))];
}

async function targetFault({ to }: Mount, earlier: readonly Mount[]): Promise<string | undefined> {
  const reserved = [...KERNEL_FOLDERS, INSIDE.root].some((folder) => isWithin(to, folder));
  if (reserved || to === '/' || to === INSIDE.scratch)
    return `the sandbox itself uses ${to}. Choose another "to", such as /workspace`;
  const outer = earlier.findLast((mount) => isWithin(to, mount.to));
  if (outer === undefined) return undefined;
  if (outer.to === to) return `two mounts go to ${to}`;
  // Otherwise the mount point would be created on the host, wherever a server's link pointed.
  const point = join(outer.from, posix.relative(outer.to, to));
  if ((await realpath(point).catch(() => undefined)) === point) return undefined;
  return `${to} lies inside the mount at ${outer.to}, so ${point} must exist and be no link`;
}
