import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { createDataFolder, locateDataFolder } from '../../core/config/data-folder.js';
import type { SandboxSettings } from '../../core/model/sandbox.js';
import { removeTree } from '../../core/sandbox/install/store.js';
import { Sandboxes } from '../../core/sandbox/sandboxes.js';

/** Lends sandboxes that share nothing with any gateway, and leaves neither files nor containers behind. */
export async function withDisposableSandboxes<T>(
  settings: SandboxSettings,
  hostEnv: NodeJS.ProcessEnv,
  work: (sandboxes: Sandboxes) => Promise<T>,
): Promise<T> {
  const folder = locateDataFolder(await mkdtemp(join(tmpdir(), 'gatehouse-scan-')), hostEnv);
  const sandboxes = new Sandboxes({
    settings,
    hostEnv,
    dataDir: folder.root,
    scratchDir: folder.scratch,
    readOnlyPaths: [],
    gatewayId: randomUUID(),
    gatewayPort: () => undefined,
    onEgress: () => undefined,
    log: pino({ level: 'silent' }),
  });
  try {
    await createDataFolder(folder);
    return await work(sandboxes);
  } finally {
    await sandboxes.close();
    await removeTree(folder.root);
  }
}
