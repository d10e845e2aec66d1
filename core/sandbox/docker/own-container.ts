import { readFile } from 'node:fs/promises';
import type Docker from 'dockerode';
import { OperatorError } from '../../model/errors.js';
import { readMountPoints, realLocation } from '../paths.js';
import { engineMessage, request, statusOf } from './engine.js';

/** A volume or a bind of the container that the gateway itself runs in. */
export interface SharedFolder {
  /** Where the gateway sees it. */
  readonly path: string;
  /** Where the engine does. */
  readonly source: string;
  readonly write: boolean;
}

/** Docker and Podman bind /etc/hostname from a folder that is named after the container. */
export function containerIdIn(mountTable: string): string | undefined {
  return /\/([\da-f]{64})\/(?:userdata\/)?hostname \/etc\/hostname /.exec(mountTable)?.[1];
}

/** Undefined unless the gateway runs in a container of this very engine. */
export async function findSharedFolders(client: Docker): Promise<SharedFolder[] | undefined> {
  const id = containerIdIn(await readFile('/proc/self/mountinfo', 'utf8').catch(() => ''));
  if (id === undefined) return undefined;
  const own = await request(client.getContainer(id).inspect()).catch((error: unknown) => {
    if (statusOf(error) === 404) return undefined;
    throw new OperatorError(`it did not describe the gateway's own container (${engineMessage(error)})`);
  });
  if (!own) return undefined;
  const folders = await Promise.all(
    own.Mounts.filter(({ Type }) => Type === 'bind' || Type === 'volume').map(
      async ({ Destination, Source, RW }) => ({
        path: await realLocation(Destination),
        source: Source,
        write: RW,
      }),
    ),
  );
  // A container that joins another's network has that one's hostname file, and none of its volumes.
  const mountPoints = await readMountPoints();
  return folders.filter(({ path }) => mountPoints.includes(path));
}
