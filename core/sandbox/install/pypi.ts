import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OperatorError } from '../../model/errors.js';
import type { Installation } from '../../model/sandbox.js';
import type { ServerSpec } from '../../model/server.js';
import { readTextFile } from '../../text/read-text-file.js';
import type { SandboxOptions } from '../contract.js';
import type { Mirror } from '../egress/network.js';
import { chooseProgram, type PackageSource, readInstalled, type Workshop } from './package-source.js';
import { PypiMirror } from './pypi-mirror.js';

const PUBLIC_INDEX = 'https://pypi.org/simple/';
const LOCK_FILE = 'requirements.txt';

export class PypiSource implements PackageSource {
  readonly runner = 'python';
  readonly reference: string;
  readonly #name: string;
  readonly #spec: ServerSpec;
  readonly #options: SandboxOptions;

  constructor(reference: string, spec: ServerSpec, options: SandboxOptions) {
    this.reference = reference;
    this.#name = normalName(reference.replace(/[[=@].*/, ''));
    this.#spec = spec;
    this.#options = options;
  }

  async mirror(host: string, signal: AbortSignal): Promise<Mirror> {
    const { settings, hostEnv } = this.#options;
    const ca = hostEnv.SSL_CERT_FILE ? await readTextFile(hostEnv.SSL_CERT_FILE) : undefined;
    return new PypiMirror(host, { url: settings.registries.pypi ?? PUBLIC_INDEX, ca }, hostEnv, signal);
  }

  async install(workshop: Workshop, locked: Installation | undefined): Promise<Installation> {
    const { folder, root } = workshop;
    const uv = (...args: string[]): Promise<void> =>
      workshop.run(['uv', '--directory', root, '--no-config', '--quiet', ...args], {
        UV_DEFAULT_INDEX: workshop.registryUrl,
        UV_CACHE_DIR: workshop.cache,
        UV_PYTHON_DOWNLOADS: 'never',
        UV_HTTP_RETRIES: '1',
        UV_HTTP_TIMEOUT: '300',
      });
    // Building a source distribution runs its code, which is Python's install script.
    const building = this.#spec.installScripts ? [] : ['--only-binary', ':all:'];

    if (locked?.lock) await writeFile(join(folder, LOCK_FILE), locked.lock);
    else {
      await writeFile(join(folder, 'wanted.in'), this.reference.replace(/@latest$/, '').replace('@', '=='));
      await uv(
        'pip',
        'compile',
        'wanted.in',
        '--generate-hashes',
        '--no-header',
        '--no-annotate',
        '-o',
        LOCK_FILE,
        ...building,
      );
    }
    const lock = await readInstalled(folder, LOCK_FILE);
    await uv('venv', 'venv');
    // The server cannot write its own byte code later.
    await uv(
      'pip',
      'sync',
      LOCK_FILE,
      '--python',
      'venv',
      '--require-hashes',
      '--compile-bytecode',
      ...building,
    );

    const [, version, digest] = new RegExp(`^${this.#name}==(\\S+)[^]*?--hash=(\\S+)`, 'm').exec(lock) ?? [];
    if (version === undefined || digest === undefined)
      throw new OperatorError(`The index gave no hash for ${this.#name}, so it cannot be pinned.`);
    return locked ?? { name: this.#name, version, digest, lock };
  }

  async commandLine(folder: string, root: string): Promise<string[]> {
    const python = (await readdir(join(folder, 'venv/lib'))).find((entry) => entry.startsWith('python'));
    const packages = `venv/lib/${python}/site-packages`;
    const record = (await readdir(join(folder, packages))).find(
      (entry) =>
        entry.endsWith('.dist-info') && normalName(entry.replace(/-[^-]+\.dist-info$/, '')) === this.#name,
    );
    const entryPoints = await readInstalled(folder, `${packages}/${record}/entry_points.txt`).catch(() => '');
    const scripts = /^\[console_scripts\]([^]*?)(?=^\[|(?![^]))/m.exec(entryPoints)?.[1] ?? '';
    const programs = [...scripts.matchAll(/^(\w[\w.-]*) *=/gm)].map(([, program = '']) => program);
    return [`${root}/venv/bin/${chooseProgram(this.#name, programs, this.#spec.bin)}`];
  }
}

/** PEP 503. */
function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}
