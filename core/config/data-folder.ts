import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { codeOf, messageOf, OperatorError } from '../model/errors.js';
import { plainText } from '../text/read-text-file.js';

/** Where everything in the data folder lives. */
export interface DataFolder {
  readonly root: string;
  readonly postgres: string;
  readonly masterKey: string;
  readonly signingKey: string;
  readonly gatewayId: string;
  readonly lock: string;
  /** How local commands find the running gateway. */
  readonly localAccess: string;
  /** The first token and sign-in link, where no terminal was there to show them. */
  readonly firstStart: string;
  readonly scratch: string;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

export function locateDataFolder(chosen: string | undefined, env: NodeJS.ProcessEnv): DataFolder {
  const root = resolve(chosen ?? (env.GATEHOUSE_DATA || usualPlace(env)));
  return {
    root,
    postgres: join(root, 'postgres'),
    masterKey: join(root, 'master.key'),
    signingKey: join(root, 'signing.key'),
    gatewayId: join(root, 'gateway.id'),
    lock: join(root, 'gateway.lock'),
    localAccess: join(root, 'local-access.json'),
    firstStart: join(root, 'first-start.txt'),
    scratch: join(root, 'scratch'),
  };
}

function usualPlace(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return join(env.LOCALAPPDATA ?? homedir(), 'Gatehouse');
  if (process.platform === 'darwin')
    return join(isRoot() ? '/' : homedir(), 'Library/Application Support/Gatehouse');
  return isRoot()
    ? '/var/lib/gatehouse'
    : join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'gatehouse');
}

export async function createDataFolder({ root }: DataFolder): Promise<void> {
  try {
    await mkdir(root, { recursive: true });
    // Root runs PostgreSQL and servers as other users, who must pass through to their own folders.
    await chmod(root, isRoot() ? 0o711 : 0o700);
  } catch (error) {
    throw new OperatorError(
      `Cannot use ${root} as the data folder (${messageOf(error)}); choose another with --data.`,
    );
  }
}

/** Replaces the file whole or not at all, readable by its owner alone. */
export async function writePrivateFile(path: string, content: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, content, { mode: 0o600, flag: 'wx', flush: true });
  await rename(draft, path);
}

export function readFileIfPresent(path: string): Promise<string | undefined> {
  return readFile(path).then(plainText, (error: unknown) => {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new OperatorError(`Cannot read ${path} (${codeOf(error) ?? messageOf(error)}).`);
  });
}

export async function readOrCreateFile(path: string, create: () => string): Promise<string> {
  const stored = await readFileIfPresent(path);
  if (stored !== undefined) return stored.trim();
  const created = create();
  await writePrivateFile(path, `${created}\n`);
  return created;
}
