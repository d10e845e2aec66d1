import type { MountStep } from './mount-plan.js';

/** A tool that makes namespaces, builds a file tree in them, and runs a command there. */
export interface Mechanism {
  readonly name: string;
  readonly limitsScratch: boolean;
  /**
   * The command line that does it. With `privileged` it is run as root and makes no user namespace,
   * and `command` starts as root with the capabilities that it needs in order to stop being root.
   */
  commandLine(
    steps: readonly MountStep[],
    command: readonly string[],
    privileged: boolean,
  ): Promise<string[]>;
}
