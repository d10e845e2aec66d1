import { join, relative } from 'node:path';
import { OperatorError } from '../../model/errors.js';
import type { Mount } from '../../model/server.js';
import { isWithin } from '../paths.js';
import type { SharedFolder } from './own-container.js';

/** What the mount rules protect, with links resolved. A second volume can lead to these under another name. */
export interface GuardedPaths {
  readonly dataDir: string;
  readonly engineSockets: readonly string[];
  readonly readOnlyPaths: readonly string[];
}

/** Translates the paths of a gateway in a container to the engine's, which binds from the host. */
export class EnginePaths {
  readonly #deepestFirst: readonly SharedFolder[];
  readonly #guarded: GuardedPaths;

  constructor(shared: readonly SharedFolder[], guarded: GuardedPaths) {
    this.#deepestFirst = shared.toSorted((a, b) => b.path.length - a.path.length);
    this.#guarded = guarded;
  }

  /** Why no sandbox can start, if that is so: each binds its support files from the data folder. */
  get dataFolderFault(): string | undefined {
    const { dataDir } = this.#guarded;
    if (this.#folderOf(dataDir)) return undefined;
    return `The gateway runs in a container, and its data folder is on no volume, so the engine cannot reach it. Mount a volume at ${dataDir}.`;
  }

  translate(mounts: readonly Mount[]): Mount[] {
    if (this.dataFolderFault) throw new OperatorError(this.dataFolderFault);
    const nested = mounts
      .flatMap((mount) => this.#volumesBelow(mount))
      .filter((inner) => !mounts.some(({ to }) => to === inner.to));
    return [...mounts, ...nested].map((mount) => {
      const from = this.#sourceOf(mount.from);
      const fault = from === undefined ? unshared(mount) : this.#faultOf(mount, from);
      if (from === undefined || fault) throw new OperatorError(`Cannot mount ${mount.from}: ${fault}.`);
      return { ...mount, from };
    });
  }

  /** On the host these lie elsewhere, so a bind of the folder above would leave them out. */
  #volumesBelow({ from, to, write }: Mount): Mount[] {
    return this.#deepestFirst
      .filter(({ path }) => path !== from && isWithin(path, from))
      .map((inner) => ({
        from: inner.path,
        to: join(to, relative(from, inner.path)),
        write: write && inner.write,
      }));
  }

  #faultOf({ from, write }: Mount, source: string): string | undefined {
    if (write && !this.#folderOf(from)?.write)
      return 'the container of the gateway has it read-only. Remove "write: true", or ":ro" from its volume';
    const { dataDir, engineSockets, readOnlyPaths } = this.#guarded;
    // The mount rules have judged what lies in the data folder by its own name.
    if (isWithin(from, dataDir)) return undefined;
    const exposed = [dataDir, ...engineSockets, ...(write ? readOnlyPaths : [])].find((path) => {
      const guarded = this.#sourceOf(path);
      return guarded !== undefined && overlap(guarded, source);
    });
    return exposed && `on the host it is ${source}, which would expose the gateway's ${exposed}`;
  }

  #folderOf(path: string): SharedFolder | undefined {
    return this.#deepestFirst.find((folder) => isWithin(path, folder.path));
  }

  #sourceOf(path: string): string | undefined {
    const folder = this.#folderOf(path);
    return folder && join(folder.source, relative(folder.path, path));
  }
}

function unshared({ from }: Mount): string {
  return `the gateway runs in a container, and the engine cannot reach that path in it. Give the container a volume or a folder of the host at ${from}`;
}

/** The host's links cannot be followed from here, but /var/run leads to /run on every Linux. */
function overlap(...paths: [string, string]): boolean {
  const [a = '', b = ''] = paths.map((path) => path.replace(/^\/var\/run(?=\/|$)/, '/run'));
  return isWithin(a, b) || isWithin(b, a);
}
