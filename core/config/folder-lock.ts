import { link, readFile, rm } from 'node:fs/promises';
import { codeOf, OperatorError } from '../model/errors.js';
import { type DataFolder, readFileIfPresent, writePrivateFile } from './data-folder.js';

/**
 * Claims the data folder for this process, and returns the function that releases it. The claim names
 * the process and its start time, so one left by a crash is seen as stale even if the id was reused.
 */
export async function lockDataFolder(folder: DataFolder): Promise<() => Promise<void>> {
  const draft = `${folder.lock}.${process.pid}`;
  await writePrivateFile(draft, `${process.pid} ${await startTimeOf(process.pid)}`);
  try {
    // A link appears with its content in place, and fails if the name is taken.
    while (!(await linked(draft, folder.lock))) {
      const holder = await holderOf(folder);
      if (holder !== undefined) {
        throw new OperatorError(
          `Another gateway (process ${holder}) is already using the data folder ${folder.root}; stop it, or choose another folder with --data.`,
        );
      }
      await rm(folder.lock, { force: true });
    }
  } finally {
    await rm(draft, { force: true });
  }
  return () => rm(folder.lock, { force: true });
}

export async function isLockHeld(folder: DataFolder): Promise<boolean> {
  return (await holderOf(folder)) !== undefined;
}

async function holderOf(folder: DataFolder): Promise<number | undefined> {
  const [pid = '', startTime] = (await readFileIfPresent(folder.lock))?.split(' ') ?? [];
  const holder = Number(pid);
  const isLive =
    holder > 0 && holder !== process.pid && startTime && (await startTimeOf(holder)) === startTime;
  return isLive ? holder : undefined;
}

function linked(existing: string, name: string): Promise<boolean> {
  return link(existing, name).then(
    () => true,
    (error: unknown) => {
      if (codeOf(error) === 'EEXIST') return false;
      throw error;
    },
  );
}

/** Undefined for a process that has ended. Systems without /proc only tell whether it lives. */
async function startTimeOf(pid: number): Promise<string | undefined> {
  if (process.platform !== 'linux') return isAlive(pid) ? 'alive' : undefined;
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? undefined : fields[19];
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
