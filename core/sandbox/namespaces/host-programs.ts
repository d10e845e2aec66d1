import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import { dirname, join, normalize, relative } from 'node:path';
import { promisify } from 'node:util';
import { INSIDE } from '../driver.js';
import { isWithin } from '../paths.js';
import { isSystemPath, type MountStep, readOnly } from './mount-plan.js';

const TRACE_MS = 10_000;

/**
 * Puts one of the host's programs on the sandbox's PATH, wherever it is installed. Only the program and
 * its libraries come along, since the folders around it may be someone's home.
 */
export async function programSteps(name: string, path: string): Promise<MountStep[]> {
  const program = await realpath(path);
  const onPath = (target: string): MountStep => ({ kind: 'link', target, to: join(INSIDE.programs, name) });
  if (isSystemPath(program)) return [onPath(program)];

  // Libraries under the program's prefix are found relative to it, so they move with it.
  const prefix = dirname(dirname(program));
  const moved = (file: string): string =>
    isWithin(file, prefix) ? join(INSIDE.root, name, relative(prefix, file)) : file;
  const steps = [readOnly(program, moved(program)), onPath(moved(program))];
  for (const library of await librariesOf(program)) {
    if (!isSystemPath(library)) steps.push(readOnly(await realpath(library), moved(library)));
  }
  return steps;
}

/** With this variable set, glibc's loader lists the libraries instead of running the program. */
async function librariesOf(program: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)(program, ['--version'], {
    env: { LD_TRACE_LOADED_OBJECTS: '1' },
    timeout: TRACE_MS,
  });
  return [...stdout.matchAll(/\s(\/.+) \(0x/g)].map(([, path = '']) => normalize(path.replace(/ => .*/, '')));
}
