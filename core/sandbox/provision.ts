import type { Installation } from '../model/sandbox.js';
import { type Mount, type ServerDefinition, type ServerSpec, sourceOf } from '../model/server.js';
import { accountFor, defaultAccount, isRoot } from './accounts.js';
import type { PrepareOptions, SandboxOptions } from './contract.js';
import { installImage } from './docker/images.js';
import type { DriverChoice } from './driver-choice.js';
import type { Account, Driver, Runner, SandboxPlan } from './driver.js';
import { Installer } from './install/installer.js';
import { NpmSource } from './install/npm.js';
import type { PackageSource } from './install/package-source.js';
import { PypiSource } from './install/pypi.js';
import type { InstallStore } from './install/store.js';
import { UnconfinedDriver } from './unconfined.js';

/** The part of a server's plan that is the same at every launch. */
export interface Provision extends Pick<SandboxPlan, 'program' | 'mounts' | 'account'> {
  /** What comes before the entry's own arguments, such as a package's script. */
  readonly leadingArgs: readonly string[];
  readonly driver: Driver;
  readonly warnings: readonly string[];
  readonly installation?: Installation;
}

/** Turns a server's source into a program that a driver can start. */
export class Provisioner {
  readonly #options: SandboxOptions;
  readonly #drivers: DriverChoice;
  readonly #installer: Installer;

  constructor(options: SandboxOptions, drivers: DriverChoice, store: InstallStore) {
    this.#options = options;
    this.#drivers = drivers;
    this.#installer = new Installer(store);
  }

  async provide(
    server: ServerDefinition,
    mounts: readonly Mount[],
    options: PrepareOptions,
  ): Promise<Provision> {
    const { spec } = server;
    const { kind, reference } = sourceOf(spec);
    switch (kind) {
      case 'command': {
        const runner = /^(python[\d.]*|uv)$/.test(reference) ? 'python' : 'node';
        const chosen = await this.#choose(spec, runner, mounts, options);
        return { ...chosen, program: { runner, command: reference }, leadingArgs: [], mounts };
      }
      case 'npm':
      case 'pypi': {
        const source: PackageSource = new (kind === 'npm' ? NpmSource : PypiSource)(
          reference,
          spec,
          this.#options,
        );
        const chosen = await this.#choose(spec, source.runner, mounts, options);
        const { installation, mount, commandLine } = await this.#installer.provide({
          ...options,
          server,
          source,
          driver: chosen.driver,
        });
        const [command = '', ...leadingArgs] = commandLine;
        return {
          ...chosen,
          warnings: [...chosen.warnings, ...(source.warnings?.(installation) ?? [])],
          program: { runner: source.runner, command },
          leadingArgs,
          mounts: [mount, ...mounts],
          installation,
        };
      }
      case 'image': {
        const driver = await this.#drivers.chooseForImage(options);
        const { image, installation } = await installImage(driver.engine.client, reference, options);
        return {
          driver,
          warnings: [],
          account: await accountFor(mounts),
          program: { image },
          leadingArgs: [],
          mounts,
          installation,
        };
      }
      case 'url':
        throw new Error('A remote server has no sandbox');
    }
  }

  async #choose(
    spec: ServerSpec,
    runner: Runner,
    mounts: readonly Mount[],
    options: PrepareOptions,
  ): Promise<{ driver: Driver; warnings: readonly string[]; account: Account }> {
    if (spec.sandbox === 'none')
      return { driver: new UnconfinedDriver(this.#options.hostEnv), warnings: [], account: defaultAccount() };
    const choice = await this.#drivers.choose(runner, options);
    // Without an engine, only root can run a program as someone else.
    const mayChooseAccount = choice.driver.kind === 'docker' || isRoot();
    return { ...choice, account: mayChooseAccount ? await accountFor(mounts) : defaultAccount() };
  }
}
