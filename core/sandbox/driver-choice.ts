import { join } from 'node:path';
import { untilAborted } from '../async/deadline.js';
import { messageOf, OperatorError } from '../model/errors.js';
import type { PrepareOptions, SandboxOptions } from './contract.js';
import { engineSockets } from './docker/address.js';
import { Containers } from './docker/containers.js';
import { DockerDriver } from './docker/driver.js';
import { EnginePaths } from './docker/engine-paths.js';
import { connectEngine, type Engine, SocketDenied } from './docker/engine.js';
import { findImage, pullImage } from './docker/images.js';
import { findSharedFolders } from './docker/own-container.js';
import type { Runner } from './driver.js';
import type { NamespacesDriver } from './namespaces/driver.js';
import { findNamespaces } from './namespaces/probe.js';
import { exists, realLocation } from './paths.js';
import { makeFolder, replaceFile } from './support-files.js';

export interface Choice {
  readonly driver: DockerDriver | NamespacesDriver;
  readonly warnings: readonly string[];
}

const DOCKER_REMEDY = 'Start Docker, or set DOCKER_HOST to its socket.';
export const NAMESPACES_REMEDY = 'On Linux, install bubblewrap and allow unprivileged user namespaces.';

/** Decides what confines a server. It never answers "nothing". */
export class DriverChoice {
  readonly #options: SandboxOptions;
  readonly #stateDir: string;
  readonly #closing: AbortSignal;
  readonly #containers: Containers;
  readonly #pulls = new Map<string, Promise<void>>();
  #namespaces: Promise<NamespacesDriver> | undefined;
  #lastDocker: DockerDriver | undefined;
  #reapOwed = false;

  constructor(options: SandboxOptions, stateDir: string, closing: AbortSignal) {
    this.#options = options;
    this.#stateDir = stateDir;
    this.#closing = closing;
    this.#containers = new Containers(options.gatewayId, options.log);
  }

  /** Exists once `auto` has used Docker. */
  get #dockerMark(): string {
    return join(this.#stateDir, 'uses-docker');
  }

  async dockerIsRequired(): Promise<boolean> {
    const { driver, runtime } = this.#options.settings;
    if (driver !== 'auto') return driver === 'docker';
    return runtime !== undefined || exists(this.#dockerMark);
  }

  async choose(runner: Runner, options: PrepareOptions): Promise<Choice> {
    const { driver } = this.#options.settings;
    if (driver === 'namespaces') return { driver: await this.#namespacesOrRefusal(), warnings: [] };
    try {
      return { driver: await this.#dockerWith(runner, options), warnings: [] };
    } catch (error) {
      options.signal.throwIfAborted();
      const cause = messageOf(error);
      if (await this.dockerIsRequired()) {
        const kept =
          ' Once Docker has been used or a runtime is set, nothing weaker takes its place: set sandbox.driver to "namespaces" to accept fewer protections.';
        throw new OperatorError(
          `Docker cannot be used: ${cause}. ${remedyFor(error)}${driver === 'auto' ? kept : ''}`,
        );
      }
      const warning = `Docker cannot be used: ${cause}. Linux namespaces stand in, with no limit on memory, CPU or processes. ${remedyFor(error)}`;
      return { driver: await this.#namespacesOrRefusal(cause), warnings: [warning] };
    }
  }

  async chooseForImage(options: PrepareOptions): Promise<DockerDriver> {
    if (this.#options.settings.driver === 'namespaces')
      throw new OperatorError('An image needs Docker, and sandbox.driver is "namespaces". Set it to "auto".');
    return this.#dockerWith('node', options).catch((error: unknown) => {
      options.signal.throwIfAborted();
      throw new OperatorError(
        `An image needs Docker, which cannot be used: ${messageOf(error)}. ${remedyFor(error)}`,
      );
    });
  }

  /** Asks the engine afresh each time, so one that has come back is found. */
  async docker(): Promise<DockerDriver> {
    const { hostEnv, settings } = this.#options;
    const engine = await connectEngine(hostEnv);
    const runtimes = Object.keys(engine.info.Runtimes ?? {});
    if (this.#reapOwed) void this.reap();
    if (settings.runtime !== undefined && !runtimes.includes(settings.runtime))
      throw new OperatorError(`it has no runtime "${settings.runtime}", only ${runtimes.join(', ')}`);
    const paths = await this.#pathsFor(engine);
    return (this.#lastDocker = new DockerDriver(engine, this.#containers, settings, this.#stateDir, paths));
  }

  namespaces(): Promise<NamespacesDriver> {
    const { dataDir, hostEnv } = this.#options;
    this.#namespaces ??= findNamespaces(dataDir, this.#stateDir, hostEnv.PATH ?? '').catch(
      (error: unknown) => {
        this.#namespaces = undefined;
        throw error;
      },
    );
    return this.#namespaces;
  }

  /** Where the engine is away, this is done when it next answers. */
  async reap(): Promise<void> {
    this.#reapOwed = false;
    if (this.#options.settings.driver === 'namespaces' && !(await exists(this.#dockerMark))) return;
    try {
      await this.#containers.reap((await connectEngine(this.#options.hostEnv)).client);
    } catch (error) {
      this.#reapOwed = true;
      this.#options.log.debug({ cause: messageOf(error) }, 'No containers were reaped');
    }
  }

  async close(): Promise<void> {
    if (this.#lastDocker) await this.#containers.removeAbandoned(this.#lastDocker.engine.client);
  }

  async #pathsFor({ client }: Engine): Promise<EnginePaths | undefined> {
    const shared = await findSharedFolders(client);
    if (!shared) return undefined;
    const { dataDir, hostEnv, readOnlyPaths } = this.#options;
    return new EnginePaths(shared, {
      dataDir: await realLocation(dataDir),
      engineSockets: await Promise.all(engineSockets(hostEnv).map(realLocation)),
      readOnlyPaths: await Promise.all(readOnlyPaths.map(realLocation)),
    });
  }

  async #dockerWith(runner: Runner, { onProgress, signal }: PrepareOptions): Promise<DockerDriver> {
    const docker = await this.docker();
    const { images } = this.#options.settings;
    // The forwarder runs on Node whatever the server does.
    for (const image of new Set([images.node, images[runner]])) {
      if (await findImage(docker.engine.client, image)) continue;
      const pull =
        this.#pulls.get(image) ??
        pullImage(docker.engine.client, image, { onProgress, signal: this.#closing }).finally(() =>
          this.#pulls.delete(image),
        );
      this.#pulls.set(image, pull);
      await untilAborted(pull, signal);
    }
    if (!(await exists(this.#dockerMark))) {
      await makeFolder(this.#stateDir, 0o711);
      await replaceFile(
        this.#dockerMark,
        'While this file exists, sandbox.driver "auto" means Docker.\n',
        0o600,
      );
    }
    return docker;
  }

  async #namespacesOrRefusal(dockerCause?: string): Promise<NamespacesDriver> {
    return this.namespaces().catch((error: unknown) => {
      const docker = dockerCause === undefined ? '' : `Docker cannot be used: ${dockerCause}. `;
      throw new OperatorError(
        `No sandbox is available. ${docker}Linux namespaces cannot be used: ${messageOf(error)}. ` +
          `${dockerCause === undefined ? '' : `${DOCKER_REMEDY} `}${NAMESPACES_REMEDY} ` +
          'To run a server that you trust unconfined, give it "sandbox: none" in the config file.',
      );
    });
  }
}

/** An OperatorError comes from an engine that answered, but lacks an image or a runtime. */
export function remedyFor(dockerError: unknown): string {
  if (dockerError instanceof SocketDenied)
    return "Use a rootless engine, or add this user to the socket's group, which is as good as root.";
  return dockerError instanceof OperatorError
    ? 'Give the engine what it lacks, or change sandbox.images or sandbox.runtime.'
    : DOCKER_REMEDY;
}
