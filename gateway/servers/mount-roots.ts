import { InputError } from '../../core/model/errors.js';
import type { ServerSpec } from '../../core/model/server.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';

/** Nothing is wrong with a server's mounts but that `sandbox.mountRoots` lacks these folders. */
export class OutsideRoots extends InputError {
  constructor(readonly folders: readonly string[]) {
    super(
      `It mounts ${folders.join(', ')}, which sandbox.mountRoots in the gateway's config file must list first.`,
    );
  }
}

/** Names all the missing folders at once, and none that could not be mounted even if it were listed. */
export async function checkRoots(spec: ServerSpec, sandboxes: Pick<Sandboxes, 'check'>): Promise<void> {
  await sandboxes.check(spec, 'config');
  const folders = new Set<string>();
  for (const mount of spec.mounts) {
    await sandboxes.check({ ...spec, mounts: [mount] }, 'api').catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      folders.add(mount.from);
    });
  }
  if (folders.size > 0) throw new OutsideRoots([...folders]);
}
