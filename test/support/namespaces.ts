import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findNamespaces } from '../../core/sandbox/namespaces/probe.js';

/** The mechanism that a gateway with this PATH would use, if any works here. */
export async function namespacesMechanism(searchPath: string): Promise<string | undefined> {
  const dataDir = await mkdtemp(join(tmpdir(), 'gatehouse-namespaces-'));
  try {
    await chmod(dataDir, 0o711);
    return (await findNamespaces(dataDir, join(dataDir, 'sandbox'), searchPath)).mechanism;
  } catch {
    return undefined;
  } finally {
    await rm(dataDir, { recursive: true });
  }
}

export const namespacesAvailable: boolean = (await namespacesMechanism(process.env.PATH ?? '')) !== undefined;
