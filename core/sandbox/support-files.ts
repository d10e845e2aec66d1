import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Account, INSIDE } from './driver.js';
import { FORWARDER } from './inside/messages.js';
import { preloadScript } from './inside/script.js';

export const PRELOAD_FILE = 'preload.cjs';

/** Stand-ins for the files of /etc that would otherwise describe the host. */
export function etcFiles({ uid, gid }: Account): Record<string, string> {
  return {
    passwd: `root:x:0:0::/root:/bin/sh\nsandbox:x:${uid}:${gid}::${INSIDE.scratch}:/bin/sh\n`,
    group: `root:x:0:\nsandbox:x:${gid}:\n`,
    hosts: '127.0.0.1 localhost sandbox\n::1 localhost\n',
    'resolv.conf': `nameserver ${FORWARDER.host}\n`,
    'nsswitch.conf': 'hosts: files dns\n',
  };
}

/** Brings the folder that sandboxes of this account see at `INSIDE.support` up to date, and gives its path. */
export async function writeSupportFiles(stateDir: string, account: Account): Promise<string> {
  const folder = join(stateDir, `support-${account.uid}-${account.gid}`);
  await makeFolder(stateDir, 0o711);
  await makeFolder(folder, 0o755);
  const files = { ...etcFiles(account), [PRELOAD_FILE]: preloadScript() };
  await Promise.all(
    Object.entries(files).map(async ([name, text]) => {
      const path = join(folder, name);
      if ((await readFile(path, 'utf8').catch(() => '')) !== text) await replaceFile(path, text, 0o644);
    }),
  );
  return folder;
}

/** Sets the mode whatever the umask is. */
export async function makeFolder(path: string, mode: number): Promise<void> {
  await mkdir(path, { recursive: true });
  await chmod(path, mode);
}

/** A reader sees the old text or the new, never a part. */
export async function replaceFile(path: string, text: string, mode: number): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, text, { mode });
  await chmod(draft, mode);
  await rename(draft, path);
}
