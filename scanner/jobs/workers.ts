import pLimit from 'p-limit';
import { messageOf } from '../../core/model/errors.js';
import { Researcher } from '../facts/researcher.js';
import { JobQueue } from './job-queue.js';
import type { JobKind } from './scan-state.js';
import type { ScanStore } from './scan-store.js';
import type { ScannerOptions } from './scanner-options.js';
import { runScoreJob } from './score-job.js';
import { cacheInDatabase } from './stored-facts.js';

/** Longer than either job can take: look-ups have deadlines of seconds, an install one of twenty minutes. */
const CLAIM_MS: Readonly<Record<JobKind, number>> = { score: 5 * 60_000, 'start-test': 60 * 60_000 };
const RETRY_AFTER_FAULT_MS: Readonly<Record<JobKind, number>> = { score: 15_000, 'start-test': 60 * 60_000 };

export interface WorkerOptions extends ScannerOptions {
  readonly store: ScanStore;
  readonly signal: AbortSignal;
  readonly onJobEnded: () => void;
}

/** Runs the jobs. They sleep until they are woken, so an idle gateway does no polling for them. */
export class Workers {
  /** Look-ups only wait. A start test installs and runs a program, beside servers that people are using. */
  private readonly lanes = { score: pLimit(8), 'start-test': pLimit(1) };
  private readonly underWay = new Set<Promise<void>>();
  private readonly researcher: Researcher;

  private constructor(
    private readonly queue: JobQueue,
    private readonly options: WorkerOptions,
  ) {
    this.researcher = new Researcher(options, cacheInDatabase(options.database.prisma));
  }

  static async start(options: WorkerOptions): Promise<Workers> {
    return new Workers(await JobQueue.open(options.database.pool, options.log), options);
  }

  async add(kind: JobKind, serverId: string): Promise<void> {
    await this.queue.add(kind, serverId);
    const lane = this.lanes[kind];
    // One that has yet to begin will find this job too.
    if (lane.pendingCount >= lane.concurrency) return;
    const work = lane(() => this.queue.drain(kind, (id) => this.run(kind, id), this.options.signal))
      .catch((error: unknown) => this.options.log.warn(`A scan was interrupted: ${messageOf(error)}`))
      .finally(() => this.underWay.delete(work));
    this.underWay.add(work);
  }

  /** Call once the signal has aborted. */
  async close(): Promise<void> {
    await Promise.all([...this.underWay, this.queue.close(), this.researcher.close()]);
  }

  private async run(kind: JobKind, serverId: string): Promise<void> {
    const { store, settings, sandboxes, hostEnv, signal, log } = this.options;
    const until = new Date(Date.now() + CLAIM_MS[kind]);
    const claimed = await store.claim(kind, serverId, until);
    if (!claimed) return;
    try {
      if (kind === 'score') await runScoreJob(claimed, { ...this.options, researcher: this.researcher });
      else {
        const { runStartTestJob } = await import('./start-test-job.js');
        await runStartTestJob(claimed, store, { settings: settings.startTest, sandboxes, hostEnv, signal });
      }
    } catch (error) {
      if (!signal.aborted)
        log.warn({ server: claimed.target.name }, `A ${kind} job failed: ${messageOf(error)}`);
      const dueAt = new Date(Date.now() + (signal.aborted ? 0 : RETRY_AFTER_FAULT_MS[kind]));
      await store.release(kind, serverId, until, dueAt);
    }
    this.options.onJobEnded();
  }
}
