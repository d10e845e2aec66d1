import pLimit from 'p-limit';
import { untilAborted } from '../../async/deadline.js';
import { OperatorError } from '../../model/errors.js';
import type { Installation } from '../../model/sandbox.js';
import type { Mount } from '../../model/server.js';
import { INSIDE } from '../driver.js';
import type { InstallStore } from './store.js';
import { installInto, type InstallJob, pathOf } from './workshop.js';

const PARALLEL_INSTALLS = 3;
const INSTALL_MINUTES = 20;

export interface InstalledPackage {
  readonly installation: Installation;
  readonly mount: Mount;
  readonly commandLine: readonly string[];
}

/** Finds a package's install on disk, or makes it. */
export class Installer {
  readonly #store: InstallStore;
  readonly #queue = pLimit(PARALLEL_INSTALLS);

  constructor(store: InstallStore) {
    this.#store = store;
  }

  async provide(job: InstallJob): Promise<InstalledPackage> {
    const { server, locked, signal } = job;
    const folder = locked && (await this.#store.find(server.id, identityOf(job, locked)));
    if (folder) return describe(job, folder, locked);

    // An abort ends the wait for a turn at once, but a running install is given the time to clean up.
    let running: Promise<InstalledPackage> | undefined;
    const turn = this.#queue(() => (running = this.#install(job)));
    return untilAborted(turn, signal).catch((error: unknown) => running ?? Promise.reject(error));
  }

  async #install(job: InstallJob): Promise<InstalledPackage> {
    const { server, source } = job;
    job.signal.throwIfAborted();
    job.onProgress(`installing ${source.reference}`);
    const folder = await this.#store.begin(server.id);
    const overdue = new AbortController();
    const late = new OperatorError(
      `Installing ${source.reference} took more than ${INSTALL_MINUTES} minutes.`,
    );
    const timer = setTimeout(() => overdue.abort(late), INSTALL_MINUTES * 60_000);
    try {
      const installation = await installInto(folder, {
        ...job,
        signal: AbortSignal.any([job.signal, overdue.signal]),
      });
      const installed = await describe(job, folder, installation);
      await this.#store.complete(server.id, identityOf(job, installation), folder);
      return installed;
    } catch (error) {
      await this.#store.abandon(folder);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

async function describe(
  { source, driver }: InstallJob,
  folder: string,
  installation: Installation,
): Promise<InstalledPackage> {
  const mount = { from: folder, to: INSIDE.install, write: false };
  return { installation, mount, commandLine: await source.commandLine(folder, pathOf(driver, mount)) };
}

function identityOf({ server, source, driver }: InstallJob, { lock }: Installation): string {
  return JSON.stringify([driver.platform(source.runner), server.spec.installScripts, lock]);
}
