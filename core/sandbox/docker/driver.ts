import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Docker from 'dockerode';
import { untilAborted } from '../../async/deadline.js';
import { OperatorError } from '../../model/errors.js';
import type { Protection, SandboxSettings } from '../../model/sandbox.js';
import type { Mount } from '../../model/server.js';
import { keepTail } from '../child-program.js';
import { type Driver, INSIDE, ISOLATION, type Runner, type SandboxPlan } from '../driver.js';
import { ForwarderLink } from '../egress/link.js';
import { mountsBelow, readMountPoints } from '../paths.js';
import { exitWithCode, type ProgramExit, type RunningProgram } from '../supervise.js';
import { writeSupportFiles } from '../support-files.js';
import { forwarderSettings, serverSettings } from './container-settings.js';
import type { AttachedContainer, Containers } from './containers.js';
import type { EnginePaths } from './engine-paths.js';
import { type Engine, engineMessage, request, statusOf } from './engine.js';

const KILLED = 137;
const OOM_NOTICE_MS = 250;
const INSPECT_MS = 5_000;

/** Runs each program as two containers: the program, and the forwarder whose network it shares. */
export class DockerDriver implements Driver {
  readonly kind = 'docker';
  readonly mechanism: string;
  readonly protections: readonly Protection[];
  readonly engine: Engine;
  /** Set where the gateway is itself in one of the engine's containers. */
  readonly paths: EnginePaths | undefined;
  readonly #containers: Containers;
  readonly #settings: SandboxSettings;
  readonly #stateDir: string;

  constructor(
    engine: Engine,
    containers: Containers,
    settings: SandboxSettings,
    stateDir: string,
    paths: EnginePaths | undefined,
  ) {
    this.mechanism = `Docker ${engine.info.ServerVersion}${settings.runtime ? ` with ${settings.runtime}` : ''}`;
    this.protections = protectionsOf(engine.info);
    this.engine = engine;
    this.paths = paths;
    this.#containers = containers;
    this.#settings = settings;
    this.#stateDir = stateDir;
  }

  platform(runner: Runner): string {
    return `image ${this.#settings.images[runner]}`;
  }

  async start(plan: SandboxPlan, signal: AbortSignal): Promise<RunningProgram> {
    const { client, info } = this.engine;
    const { images, runtime } = this.#settings;
    const image = 'image' in plan.program ? plan.program.image.id : images[plan.program.runner];
    const ownMounts = await this.#mountsOf(plan);
    const mounts = this.paths?.translate(ownMounts) ?? ownMounts;
    const created: Promise<AttachedContainer>[] = [];
    const create = (
      role: 'server' | 'forwarder',
      settings: Docker.ContainerCreateOptions,
    ): Promise<AttachedContainer> => {
      const container = this.#containers.create(client, plan.serverName, role, settings);
      created.push(container);
      return container;
    };
    const disposed = new AbortController();
    const dispose = async (): Promise<void> => {
      await Promise.allSettled(created.map(async (container) => (await container).remove()));
      disposed.abort();
    };
    let forwarderSaid = (): string => '';

    try {
      const forwarder = await create('forwarder', forwarderSettings(images.node, { info, runtime }));
      forwarderSaid = keepTail(forwarder.stderr);
      const link = new ForwarderLink(forwarder.stdout, forwarder.stdin, plan.network);
      const [server] = await untilAborted(
        Promise.all([
          create('server', serverSettings(plan, image, mounts, forwarder.container.id, { info, runtime })),
          request(forwarder.container.start()).then(() => link.start()),
        ]),
        signal,
      );
      await untilAborted(request(server.container.start()), signal);
      void this.#containers.removeAbandoned(client);
      const terminate = (): void =>
        void request(server.container.kill({ signal: 'SIGTERM' })).catch(() => {});
      // Without its forwarder a server has no network; ending it lets a whole one take its place.
      forwarder.stdout.once('close', terminate);
      const { stdin, stdout, stderr } = server;
      const ended = exitOf(server.container, plan.limits.memoryMb, disposed.signal);
      return { stdin, stdout, stderr, ended, terminate, dispose, connect: (port) => link.connect(port) };
    } catch (error) {
      await dispose();
      signal.throwIfAborted();
      throw startFailure(error, forwarderSaid());
    }
  }

  async #mountsOf({ program, account, mounts }: SandboxPlan): Promise<Mount[]> {
    const mountPoints = await readMountPoints();
    const below = mounts
      .flatMap((mount) => mountsBelow(mount, mountPoints))
      .filter((inner) => !mounts.some(({ to }) => to === inner.to));
    if ('image' in program) return [...mounts, ...below];
    const support = await writeSupportFiles(this.#stateDir, account);
    return [
      { from: support, to: INSIDE.support, write: false },
      // Programs that ask for their own user name fail where the uid has none.
      { from: join(support, 'passwd'), to: '/etc/passwd', write: false },
      ...mounts,
      ...below,
    ];
  }
}

function protectionsOf(info: Engine['info']): Protection[] {
  const seccomp = info.SecurityOptions?.some((option) => /^name=seccomp(?!.*unconfined)/.test(option));
  const depending: [Protection, boolean | undefined][] = [
    ['seccomp', seccomp],
    ['memory-limit', info.MemoryLimit],
    ['cpu-limit', info.CpuCfsQuota],
    ['process-limit', info.PidsLimit],
  ];
  return [...ISOLATION, ...depending.filter(([, inForce]) => inForce).map(([name]) => name), 'scratch-limit'];
}

async function exitOf(
  container: Docker.Container,
  memoryMb: number,
  abortSignal: AbortSignal,
): Promise<ProgramExit> {
  const state = async (): Promise<Docker.ContainerInspectInfo['State']> =>
    (await request(container.inspect(), INSPECT_MS)).State;
  try {
    await container.wait({ abortSignal });
    let { ExitCode, OOMKilled } = await state();
    // The engine may learn of the exit before it learns of the cause.
    if (ExitCode === KILLED && !OOMKilled) ({ ExitCode, OOMKilled } = await sleep(OOM_NOTICE_MS).then(state));
    if (!OOMKilled || ExitCode === 0) return exitWithCode(ExitCode);
    return { cause: 'out-of-memory', description: `was killed for using more than ${memoryMb} MB` };
  } catch (error) {
    if (statusOf(error) === 404) return { cause: 'exited', description: 'had its container removed' };
    return { cause: 'engine-lost', description: 'was cut off when the Docker engine stopped answering' };
  }
}

function startFailure(error: unknown, forwarderSaid: string): OperatorError {
  if (forwarderSaid !== '')
    return new OperatorError(`The image in sandbox.images.node could not run "node": ${forwarderSaid}`);
  if (statusOf(error) !== undefined)
    return new OperatorError(`Docker could not start the container: ${engineMessage(error)}`);
  return new OperatorError(
    `The Docker engine is not answering (${engineMessage(error)}). The server will start again once it is back.`,
  );
}
