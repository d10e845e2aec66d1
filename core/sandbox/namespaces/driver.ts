import { type ChildProcess, spawn } from 'node:child_process';
import { Duplex } from 'node:stream';
import { settlesWithin, untilAborted } from '../../async/deadline.js';
import { messageOf, OperatorError } from '../../model/errors.js';
import type { Protection } from '../../model/sandbox.js';
import { isRoot } from '../accounts.js';
import { keepTail, watchChild } from '../child-program.js';
import { type Account, type Driver, INSIDE, ISOLATION, type SandboxPlan } from '../driver.js';
import { ForwarderLink } from '../egress/link.js';
import { environmentOf } from '../environment.js';
import { forwarderArguments } from '../inside/script.js';
import { findProgram } from '../paths.js';
import type { RunningProgram } from '../supervise.js';
import { writeSupportFiles } from '../support-files.js';
import { programSteps } from './host-programs.js';
import type { Mechanism } from './mechanism.js';
import { mountPlan, type MountStep } from './mount-plan.js';
import { SYSTEM_PATH } from './util-linux.js';

export interface NamespacesHost {
  readonly stateDir: string;
  readonly searchPath: string;
  readonly setpriv: string;
  /** The system's folders and `node`. */
  readonly steps: readonly MountStep[];
}

const CHANNEL_FD = 3;
const KILL_MS = 3_000;

/**
 * The first program in the namespaces is the forwarder. It starts the server, whose environment it gets
 * over the channel: a variable such as LD_PRELOAD thus never reaches a tool that still has privileges.
 */
export class NamespacesDriver implements Driver {
  readonly kind = 'namespaces';
  readonly mechanism: string;
  readonly protections: readonly Protection[];
  /** Built by root, which reaches paths that the server's account cannot and may choose that account. */
  readonly privileged: boolean;
  readonly #tool: Mechanism;
  readonly #host: NamespacesHost;

  constructor(tool: Mechanism, privileged: boolean, host: NamespacesHost) {
    this.mechanism = tool.name;
    this.protections = tool.limitsScratch ? [...ISOLATION, 'scratch-limit'] : ISOLATION;
    this.privileged = privileged;
    this.#tool = tool;
    this.#host = host;
  }

  platform(): string {
    return `host ${process.arch} ${process.versions.modules}`;
  }

  async start(plan: SandboxPlan, signal: AbortSignal): Promise<RunningProgram> {
    if ('image' in plan.program) throw new Error('An image cannot run in namespaces');
    const [file = '', ...args] = await this.#commandLine(plan, plan.program.command);
    const child = spawn(file, args, {
      env: { PATH: SYSTEM_PATH },
      cwd: '/',
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      // Its own session, so that it has no terminal to type into.
      detached: true,
      ...(isRoot() && !this.privileged && plan.account),
    });
    const watched = watchChild(child);
    const pipe = child.stdio[CHANNEL_FD];
    if (!(pipe instanceof Duplex)) throw new Error('The sandbox has no channel');
    const link = new ForwarderLink(pipe, pipe, plan.network);
    const allClosed = new Promise((resolve) => child.once('close', resolve));

    async function dispose(): Promise<void> {
      killGroup(child);
      link.close();
      if (!(await settlesWithin(allClosed, KILL_MS))) for (const stream of child.stdio) stream?.destroy();
    }

    try {
      await untilAborted(link.start(), signal);
      const dropLastCapability = [this.#host.setpriv, '--inh-caps=-all', '--ambient-caps=-all', '--'];
      const argv = [...dropLastCapability, plan.program.command, ...plan.args];
      await link.tell({
        kind: 'run',
        argv,
        env: { PATH: `${INSIDE.programs}:${SYSTEM_PATH}`, ...environmentOf(plan) },
      });
    } catch (error) {
      const said = keepTail(watched.stderr);
      await dispose();
      signal.throwIfAborted();
      throw new OperatorError(`The ${this.mechanism} sandbox did not start: ${said() || messageOf(error)}`);
    }
    return { ...watched, dispose, terminate: () => void link.tell({ kind: 'terminate' }).catch(() => {}) };
  }

  async #commandLine(plan: SandboxPlan, command: string): Promise<string[]> {
    const { stateDir, setpriv, steps } = this.#host;
    const hostSteps = [...steps, ...(command === 'uv' ? await this.#uvSteps() : [])];
    const tree = mountPlan(plan, hostSteps, await writeSupportFiles(stateDir, plan.account));
    const forwarder = [`${INSIDE.programs}/node`, ...forwarderArguments(CHANNEL_FD)];
    const drop = [setpriv, ...privilegeFlags(this.privileged ? plan.account : undefined), '--'];
    return this.#tool.commandLine(tree, [...drop, ...forwarder], this.privileged);
  }

  async #uvSteps(): Promise<MountStep[]> {
    const uv = await findProgram('uv', this.#host.searchPath);
    if (uv === undefined)
      throw new OperatorError(
        'Without Docker, a Python server needs "uv" on the gateway\'s PATH. Install uv or Docker.',
      );
    return programSteps('uv', uv);
  }
}

/** The group holds the first process of the PID namespace from its birth, and the kernel ends the rest with it. */
function killGroup({ pid, exitCode, signalCode }: ChildProcess): void {
  try {
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}

/** The forwarder keeps one capability, for ports 53, 80 and 443. Holding it also bars the server from tracing it. */
function privilegeFlags(account: Account | undefined): string[] {
  const kept = '-all,+net_bind_service';
  const leaveRoot = account && [
    `--reuid=${account.uid}`,
    `--regid=${account.gid}`,
    '--clear-groups',
    `--bounding-set=${kept}`,
  ];
  return ['--no-new-privs', `--inh-caps=${kept}`, `--ambient-caps=${kept}`, ...(leaveRoot ?? [])];
}
