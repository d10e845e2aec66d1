import { rm } from 'node:fs/promises';
import type { Logger } from 'pino';
import { writePrivateFile } from '../../core/config/data-folder.js';
import { messageOf } from '../../core/model/errors.js';
import type { LocalAccess } from '../admin-api.js';
import type { Settings } from './settings.js';

/** Tells local commands where the gateway is, and by which certificate to know it. Returns what takes that back. */
export async function offerLocalAccess(
  { folder, certificate }: Pick<Settings, 'folder' | 'certificate'>,
  access: LocalAccess,
  log: Logger,
): Promise<() => Promise<void>> {
  const write = (): Promise<void> =>
    writePrivateFile(
      folder.localAccess,
      JSON.stringify({ ...access, fingerprint: certificate?.fingerprint }),
    );
  await write();
  certificate?.on('renewed', () => {
    write().catch((error: unknown) => log.error(`Cannot update ${folder.localAccess}: ${messageOf(error)}`));
  });
  certificate?.follow(log);
  return () => {
    certificate?.stop();
    return rm(folder.localAccess, { force: true });
  };
}
