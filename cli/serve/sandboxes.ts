import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { readOrCreateFile } from '../../core/config/data-folder.js';
import { PACKAGE_ROOT } from '../../core/config/product.js';
import type { Problem } from '../../core/config/validate.js';
import { InputError } from '../../core/model/errors.js';
import type { SandboxOptions } from '../../core/sandbox/contract.js';
import { Sandboxes } from '../../core/sandbox/sandboxes.js';
import type { Settings } from './settings.js';

export function readGatewayId({ folder }: Pick<Settings, 'folder'>): Promise<string> {
  return readOrCreateFile(folder.gatewayId, randomUUID);
}

export function createSandboxes(
  { config, file, folder, env }: Pick<Settings, 'config' | 'file' | 'folder' | 'env'>,
  log: Logger,
  running: Pick<SandboxOptions, 'gatewayId' | 'gatewayPort' | 'onEgress'>,
): Sandboxes {
  return new Sandboxes({
    ...running,
    settings: config.sandbox,
    dataDir: folder.root,
    scratchDir: folder.scratch,
    readOnlyPaths: file ? [PACKAGE_ROOT, file.path] : [PACKAGE_ROOT],
    hostEnv: env,
    log,
  });
}

/** Refuses a config file that mounts what may not be mounted, pointing at the line. */
export async function checkMounts({ file, config }: Settings, sandboxes: Sandboxes): Promise<void> {
  const problems: Problem[] = [];
  for (const [name, spec] of Object.entries(config.servers)) {
    await sandboxes.check(spec, 'config').catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      problems.push({ path: ['servers', name, 'mounts'], message: error.message });
    });
  }
  if (file && problems.length > 0) throw file.source.errorFor(problems);
}
