import { open, realpath, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { z } from 'zod';
import { OperatorError } from '../../model/errors.js';
import type { Installation } from '../../model/sandbox.js';
import type { ServerSpec } from '../../model/server.js';
import { readNpmConfig } from '../../net/npm-config.js';
import type { SandboxOptions } from '../contract.js';
import { INSIDE } from '../driver.js';
import type { Mirror } from '../egress/network.js';
import { findProgram } from '../paths.js';
import { NpmMirror } from './npm-mirror.js';
import { type NpmSpec, parseNpmSpec } from './npm-spec.js';
import {
  chooseProgram,
  installedFile,
  type PackageSource,
  readInstalled,
  StepError,
  type Workshop,
} from './package-source.js';

const COMMAND_NOT_FOUND = 127;

const lockSchema = z.object({
  packages: z.record(
    z.string(),
    z.object({
      version: z.string().optional(),
      integrity: z.string().optional(),
      hasInstallScript: z.boolean().optional(),
      optional: z.boolean().optional(),
      dependencies: z.record(z.string(), z.string()).optional(),
    }),
  ),
});
const manifestSchema = z.object({ bin: z.union([z.string(), z.record(z.string(), z.string())]).default({}) });

export class NpmSource implements PackageSource {
  readonly runner = 'node';
  readonly reference: string;
  readonly #package: NpmSpec;
  readonly #spec: ServerSpec;
  readonly #options: SandboxOptions;

  constructor(reference: string, spec: ServerSpec, options: SandboxOptions) {
    this.reference = reference;
    this.#package = parseNpmSpec(reference);
    this.#spec = spec;
    this.#options = options;
  }

  async mirror(host: string, signal: AbortSignal): Promise<Mirror> {
    const config = await readNpmConfig(this.#options.hostEnv);
    return new NpmMirror(
      host,
      { ...config, registry: this.#options.settings.registries.npm ?? config.registry },
      this.#options.hostEnv,
      signal,
    );
  }

  async install(workshop: Workshop, locked: Installation | undefined): Promise<Installation> {
    const { name, range } = this.#package;
    const write = (file: string, text: string): Promise<void> => writeFile(join(workshop.folder, file), text);
    const dependencies = locked?.lock
      ? lockSchema.parse(JSON.parse(locked.lock)).packages['']?.dependencies
      : {};
    await write('package.json', JSON.stringify({ name: 'gatehouse-install', private: true, dependencies }));
    if (locked?.lock) await write('package-lock.json', locked.lock);
    const command = locked?.lock ? ['ci'] : ['install', '--save-exact', `${name}@${range}`];
    await this.#npm(workshop, [...command, '--ignore-scripts']);

    // Read before any script has had the chance to change it.
    const lock = await readInstalled(workshop.folder, 'package-lock.json');
    const { version, integrity } = lockSchema.parse(JSON.parse(lock)).packages[`node_modules/${name}`] ?? {};
    if (version === undefined || integrity === undefined)
      throw new OperatorError(`The registry gave no integrity hash for ${name}, so it cannot be pinned.`);
    if (this.#spec.installScripts) await this.#npm(workshop, ['rebuild', '--foreground-scripts']);
    return locked ?? { name, version, digest: integrity, lock };
  }

  warnings({ lock }: Installation): string[] {
    if (this.#spec.installScripts || lock === null) return [];
    const skipped = Object.entries(lockSchema.parse(JSON.parse(lock)).packages)
      .filter(([, { hasInstallScript, optional }]) => hasInstallScript && !optional)
      .map(([path]) => path.replace(/^.*node_modules\//, ''));
    if (skipped.length === 0) return [];
    return [
      `The install scripts of ${skipped.join(', ')} were not run. If the server needs them, set "installScripts: true".`,
    ];
  }

  async commandLine(folder: string, root: string): Promise<string[]> {
    const { name } = this.#package;
    const home = `node_modules/${name}`;
    const { bin } = manifestSchema.parse(JSON.parse(await readInstalled(folder, `${home}/package.json`)));
    const programs = typeof bin === 'string' ? { [posix.basename(name)]: bin } : bin;
    // Several names for one file are one program.
    const names = Object.keys(programs).slice(
      0,
      new Set(Object.values(programs)).size === 1 && !this.#spec.bin ? 1 : undefined,
    );
    const file = posix.join(home, programs[chooseProgram(name, names, this.#spec.bin)] ?? '');
    const path = posix.join(root, file);
    return (await isNodeScript(await installedFile(folder, file))) ? ['node', path] : [path];
  }

  /** Uses the runner image's npm, and the host's where there is no image or the image has only `node`. */
  async #npm(workshop: Workshop, args: readonly string[]): Promise<void> {
    const env = {
      npm_config_prefix: workshop.cache,
      npm_config_userconfig: `${workshop.cache}/no-settings`,
      npm_config_cache: workshop.cache,
      npm_config_registry: workshop.registryUrl,
      npm_config_omit_lockfile_registry_resolved: 'true',
      npm_config_audit: 'false',
      npm_config_fund: 'false',
      npm_config_update_notifier: 'false',
      npm_config_logs_max: '0',
      npm_config_loglevel: 'error',
      npm_config_fetch_retries: '1',
      npm_config_fetch_retry_mintimeout: '300',
    };
    const fullArgs = [...args, '--prefix', workshop.root];
    try {
      if (!workshop.onHost) return await workshop.run(['npm', ...fullArgs], env);
    } catch (error) {
      if (!(error instanceof StepError) || error.exitCode !== COMMAND_NOT_FOUND) throw error;
    }
    const npm = { from: await findHostNpm(this.#options.hostEnv), to: `${INSIDE.root}/npm`, write: false };
    await workshop.run(['node', `${workshop.pathOf(npm)}/bin/npm-cli.js`, ...fullArgs], env, [npm]);
  }
}

async function findHostNpm({ PATH = '', npm_execpath }: NodeJS.ProcessEnv): Promise<string> {
  const besideNode = join(dirname(process.execPath), '../lib/node_modules/npm/bin/npm-cli.js');
  for (const candidate of [besideNode, await findProgram('npm', PATH), npm_execpath]) {
    const cli = candidate && (await realpath(candidate).catch(() => undefined));
    if (cli?.endsWith('npm-cli.js')) return dirname(dirname(cli));
  }
  throw new OperatorError('npm was not found beside node or on PATH. Install it to run npm servers.');
}

async function isNodeScript(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer } = await file.read(Buffer.alloc(128), 0, 128);
    const interpreter = /^#!(.*)/.exec(buffer.toString())?.[1];
    return interpreter === undefined ? /\.[cm]?js$/.test(path) : /\bnode\s*$/.test(interpreter);
  } finally {
    await file.close();
  }
}
