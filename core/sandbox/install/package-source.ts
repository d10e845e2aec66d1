import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../../model/errors.js';
import type { Installation } from '../../model/sandbox.js';
import type { Mount } from '../../model/server.js';
import type { Runner } from '../driver.js';
import type { Mirror } from '../egress/network.js';
import { isWithin } from '../paths.js';

/** One install in progress. */
export interface Workshop {
  /** The install's folder on the host. */
  readonly folder: string;
  /** The same folder as the installer sees it. */
  readonly root: string;
  /** Deleted afterwards. No cache is shared, so that no server can alter what another loads. */
  readonly cache: string;
  readonly registryUrl: string;
  /** Whether the installer runs among the host's programs, not an image's. */
  readonly onHost: boolean;
  /** Runs one command in the sandbox. Rejects with a StepError unless it exits with 0. */
  run(
    argv: readonly string[],
    env: Readonly<Record<string, string>>,
    mounts?: readonly Mount[],
  ): Promise<void>;
  /** Where the installer sees a host folder that is mounted at `to`. */
  pathOf(mount: Mount): string;
}

export class StepError extends OperatorError {
  readonly exitCode: number | undefined;

  constructor(message: string, exitCode: number | undefined) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** How one server is installed from one kind of registry. */
export interface PackageSource {
  readonly runner: Runner;
  readonly reference: string;
  mirror(host: string, signal: AbortSignal): Promise<Mirror>;
  install(workshop: Workshop, locked: Installation | undefined): Promise<Installation>;
  /** What the admin should know about an install, each with its remedy. */
  warnings?(installation: Installation): string[];
  /** The command line of an install that lies in `folder` and is seen at `root`. */
  commandLine(folder: string, root: string): Promise<string[]>;
}

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A package chose what lies in its folder, so a link there may point at the gateway's own files. */
export async function installedFile(folder: string, path: string): Promise<string> {
  const real = await realpath(join(folder, path)).catch(() => undefined);
  if (real === undefined || !isWithin(real, await realpath(folder)) || !(await stat(real)).isFile())
    throw new OperatorError(`The package has no file ${path}.`);
  return real;
}

export async function readInstalled(folder: string, path: string): Promise<string> {
  const file = await installedFile(folder, path);
  if ((await stat(file)).size > MAX_FILE_BYTES)
    throw new OperatorError(`The package's ${path} is over 64 MiB.`);
  return readFile(file, 'utf8');
}

/** The program that was asked for, else the only one, else the one named after the package. */
export function chooseProgram(name: string, programs: readonly string[], wanted: string | undefined): string {
  const usual = programs.length === 1 ? programs[0] : name.replace(/^@.*\//, '');
  const chosen = programs.find((program) => program === (wanted ?? usual));
  if (chosen !== undefined) return chosen;
  if (programs.length === 0)
    throw new OperatorError(`${name} has no program to run, so it is not an MCP server.`);
  const fault = wanted === undefined ? 'has several programs' : `has no program "${wanted}"`;
  throw new OperatorError(`${name} ${fault}. Set "bin" to one of: ${programs.join(', ')}.`);
}
