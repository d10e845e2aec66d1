import { randomBytes } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { untilAborted } from '../../async/deadline.js';
import { grantFor } from '../../model/egress.js';
import { messageOf } from '../../model/errors.js';
import type { Installation } from '../../model/sandbox.js';
import type { Mount, ResourceLimits, ServerDefinition } from '../../model/server.js';
import { defaultAccount, handOver } from '../accounts.js';
import { keepTail } from '../child-program.js';
import type { PrepareOptions } from '../contract.js';
import { type Driver, INSIDE } from '../driver.js';
import { type Mirror, Network } from '../egress/network.js';
import { supervise } from '../supervise.js';
import { type PackageSource, StepError, type Workshop } from './package-source.js';
import { RegistryError } from './registry-client.js';
import { removeTree } from './store.js';

const LIMITS: ResourceLimits = { memoryMb: 4096, cpus: 2, processes: 1024, scratchMb: 1024 };
const CACHE = '.cache';
const PROGRESS_MS = 2_000;
const MAX_NOTES = 5;
const PARALLEL_DOWNLOADS = 16;

export interface InstallJob extends PrepareOptions {
  readonly server: ServerDefinition;
  readonly source: PackageSource;
  readonly driver: Driver;
}

/** Where a program sees a mount. An unconfined one sees the host as it is. */
export function pathOf(driver: Driver, mount: Mount): string {
  return driver.kind === 'none' ? mount.from : mount.to;
}

/** Runs an install in sandboxes that hold its folder and the mirror, and none of the server's grants or secrets. */
export async function installInto(folder: string, job: InstallJob): Promise<Installation> {
  const { server, source, driver, signal } = job;
  // What went wrong on the gateway's side, which the installer can only guess at.
  const notes = new Set<string>();
  const note = (text: string): void => {
    if (notes.size < MAX_NOTES) notes.add(text);
  };
  // The name cannot be guessed, since an unconfined install's proxy is open to the whole machine.
  const mirror = await source.mirror(`${randomBytes(12).toString('hex')}.invalid`, signal);
  const network = new Network({
    serverId: server.id,
    egress: () => [],
    gatewayPort: () => undefined,
    onAttempt: ({ host, port }) =>
      note(`${grantFor(host, port)} was blocked, since an install reaches only the registry`),
    mirror: observed(mirror, job, note),
  });
  const own: Mount = { from: folder, to: INSIDE.install, write: true };
  const root = pathOf(driver, own);
  let handedOver = driver.kind === 'none';

  const run: Workshop['run'] = async ([command = '', ...args], env, mounts = []) => {
    // Once only: after an installer has run, a name in the folder may be a link.
    if (!handedOver) {
      handedOver = true;
      for (const path of [folder, ...(await readdir(folder)).map((file) => join(folder, file))])
        await handOver(path);
    }
    const program = { runner: source.runner, command };
    const plan = {
      serverName: server.name,
      program,
      args,
      env,
      mounts: [own, ...mounts],
      account: defaultAccount(),
      limits: LIMITS,
      network,
    };
    const step = supervise(await driver.start(plan, signal));
    const said = keepTail(step.stdout, step.stderr);
    step.stdin.end();
    const exit = await untilAborted(step.exited, signal).finally(() => step.stop());
    if (exit.code === 0) return;
    const causes = [`the installer ${exit.description}`, ...notes].join('; ');
    const output = said().replaceAll(`http://${mirror.host}`, 'REGISTRY');
    throw new StepError(`Cannot install ${source.reference}: ${causes}.\n${output}`.trim(), exit.code);
  };

  const workshop: Workshop = {
    folder,
    root,
    cache: `${root}/${CACHE}`,
    registryUrl: `http://${mirror.host}/`,
    onHost: driver.kind !== 'docker',
    run,
    pathOf: (mount) => pathOf(driver, mount),
  };
  const installation = await source.install(workshop, job.locked);
  await removeTree(join(folder, CACHE));
  return installation;
}

/** Reports progress, and passes a registry's refusal on under its own status. */
function observed(mirror: Mirror, { source, onProgress }: InstallJob, note: (text: string) => void): Mirror {
  const inTurn = pLimit(PARALLEL_DOWNLOADS);
  let fetched = 0;
  let reportedAt = Date.now();
  return {
    host: mirror.host,
    async serve(path, request, response) {
      try {
        await inTurn(() => mirror.serve(path, request, response));
      } catch (error) {
        if (!(error instanceof RegistryError)) throw error;
        note(messageOf(error));
        response.writeHead(error.status).end();
      }
      fetched += 1;
      if (Date.now() - reportedAt < PROGRESS_MS) return;
      reportedAt = Date.now();
      onProgress(
        `installing ${source.reference}: ${fetched} ${fetched === 1 ? 'download' : 'downloads'} so far`,
      );
    },
  };
}
