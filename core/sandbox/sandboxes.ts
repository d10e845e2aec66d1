import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { settlesWithin } from '../async/deadline.js';
import type { Check } from '../model/api.js';
import { InputError, messageOf, OperatorError } from '../model/errors.js';
import type { Mount, ServerDefinition, ServerSpec } from '../model/server.js';
import { accessWarnings, handOver } from './accounts.js';
import type {
  LaunchOptions,
  PreparedServer,
  PrepareOptions,
  SandboxOptions,
  ServerProcess,
} from './contract.js';
import { diagnose } from './diagnosis.js';
import { engineSockets } from './docker/address.js';
import { DriverChoice } from './driver-choice.js';
import { AttemptCounter } from './egress/attempts.js';
import { Network } from './egress/network.js';
import { InstallStore } from './install/store.js';
import { resolveMounts } from './mount-rules.js';
import { type Provision, Provisioner } from './provision.js';
import { supervise } from './supervise.js';

const CLOSE_MS = 20_000;

/** The sandbox layer as the rest of the gateway sees it. */
export class Sandboxes {
  /** Follows the config file. */
  mountRoots: readonly string[];
  readonly #options: SandboxOptions;
  readonly #drivers: DriverChoice;
  readonly #store: InstallStore;
  readonly #provisioner: Provisioner;
  readonly #attempts: AttemptCounter;
  readonly #closing = new AbortController();
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #running = new Set<ServerProcess>();

  constructor(options: SandboxOptions) {
    const stateDir = join(options.dataDir, 'sandbox');
    this.#options = options;
    this.mountRoots = options.settings.mountRoots;
    this.#drivers = new DriverChoice(options, stateDir, this.#closing.signal);
    this.#store = new InstallStore(join(stateDir, 'installs'));
    this.#provisioner = new Provisioner(options, this.#drivers, this.#store);
    this.#attempts = new AttemptCounter((attempt) => {
      try {
        options.onEgress(attempt);
      } catch (error) {
        options.log.error({ cause: messageOf(error) }, 'A connection attempt could not be recorded');
      }
    });
  }

  /** Removes the containers that a crashed run of this gateway left. Other processes die with the gateway. */
  reap(): Promise<void> {
    return this.#drivers.reap();
  }

  /** Creates the scratch folder, writable by a server that mounts it. */
  async prepareScratch(): Promise<void> {
    await mkdir(this.#options.scratchDir, { recursive: true, mode: 0o700 });
    await handOver(this.#options.scratchDir);
  }

  /** Throws an InputError if the server asks for something that it may not have. */
  async check(spec: ServerSpec, managedBy: 'config' | 'api'): Promise<void> {
    await this.#checkedMounts(spec, managedBy);
  }

  /** Picks the driver and installs the server, unless `locked` is on disk already. */
  prepare(server: ServerDefinition, options: PrepareOptions): Promise<PreparedServer> {
    return this.#untilClosed(options.signal, async (signal) => {
      const mounts = await this.#checkedMounts(server.spec, options.managedBy);
      const provision = await this.#provisioner.provide(server, mounts, { ...options, signal });
      const { driver, installation, account } = provision;
      const warnings = [...provision.warnings, ...(await accessWarnings(mounts, account))];
      return {
        confinement: {
          kind: driver.kind,
          mechanism: driver.mechanism,
          protections: driver.protections,
          warnings,
        },
        ...(installation && { installation }),
        launch: (launch) =>
          this.#untilClosed(launch.signal, async (launchSignal) => {
            // A server that can write above a mount's source could have put a link in its place.
            if (!isDeepStrictEqual(await this.#checkedMounts(server.spec, options.managedBy), mounts))
              throw new OperatorError(
                'A mount now leads somewhere else than when the server was set up. Check its links, then restart the gateway.',
              );
            return this.#launch(server, provision, { ...launch, signal: launchSignal });
          }),
      };
    });
  }

  /** Deletes a removed server's installs. */
  discard(serverId: string): Promise<void> {
    return this.#store.discard(serverId);
  }

  diagnose(): Promise<Check[]> {
    return diagnose(this.#drivers, this.#options.settings);
  }

  async close(): Promise<void> {
    this.#closing.abort(new OperatorError('The gateway is shutting down.'));
    const stopped = Promise.allSettled([
      ...this.#underWay,
      ...[...this.#running].map((server) => server.stop()),
    ]);
    await settlesWithin(
      stopped.then(() => this.#drivers.close()),
      CLOSE_MS,
    );
    this.#attempts.flush();
  }

  async #launch(
    server: ServerDefinition,
    provision: Provision,
    { env, args = server.spec.args, egress, signal }: LaunchOptions,
  ): Promise<ServerProcess> {
    const { driver, program, leadingArgs, mounts, account } = provision;
    const { gatewayPort } = this.#options;
    const network = new Network({
      serverId: server.id,
      egress,
      gatewayPort,
      onAttempt: (attempt) => this.#attempts.add(attempt),
    });
    const plan = {
      serverName: server.name,
      program,
      args: [...leadingArgs, ...args],
      env,
      cwd: server.spec.cwd,
      mounts,
      account,
      limits: server.spec.limits,
      network,
    };
    const running = supervise(await driver.start(plan, signal), server.spec.http?.port);
    if (signal.aborted) await running.stop();
    signal.throwIfAborted();
    this.#running.add(running);
    void running.exited.then(() => running.stop()).then(() => this.#running.delete(running));
    return running;
  }

  async #checkedMounts(spec: ServerSpec, managedBy: 'config' | 'api' | undefined): Promise<Mount[]> {
    const { dataDir, scratchDir, readOnlyPaths, hostEnv } = this.#options;
    if (managedBy === 'api' && spec.sandbox === 'none')
      throw new InputError('"sandbox: none" is accepted only from the config file.');
    return resolveMounts(spec.mounts, {
      dataDir,
      scratchDir,
      engineSockets: engineSockets(hostEnv),
      readOnlyPaths: [...readOnlyPaths, process.execPath],
      ...(managedBy === 'api' && { roots: this.mountRoots }),
    });
  }

  /** Runs work that `close` aborts and then waits for. */
  async #untilClosed<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const either = AbortSignal.any([signal, this.#closing.signal]);
    either.throwIfAborted();
    const result = work(either);
    this.#underWay.add(result);
    return result.finally(() => this.#underWay.delete(result));
  }
}
