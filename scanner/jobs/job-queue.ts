import type pg from 'pg';
import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import { JOB_KINDS, type JobKind } from './scan-state.js';

const MAINTENANCE_MINUTES = 30;
/** pg-boss has no heartbeats. Whether work is owed is in the `scans` table, so a job is never retried as such. */
const QUEUE = { policy: 'short', retryLimit: 0, expireInSeconds: 3600 } as const;

interface JobData {
  readonly serverId: string;
}

/** pg-boss over the gateway's own pool. A server waits in each queue at most once. */
export class JobQueue {
  private constructor(private readonly boss: PgBoss) {}

  static async open(pool: pg.Pool, log: Logger): Promise<JobQueue> {
    const boss = new PgBoss({
      db: { executeSql: (text, values) => pool.query(text, values) },
      // Its clock would poll every few seconds. Due times are kept in the `scans` table instead.
      schedule: false,
      maintenanceIntervalMinutes: MAINTENANCE_MINUTES,
    });
    boss.on('error', (error) => log.warn(`The scan queue reported: ${error.message}`));
    const queue = new JobQueue(await boss.start());
    try {
      for (const kind of JOB_KINDS) await boss.createQueue(kind, { name: kind, ...QUEUE });
      return queue;
    } catch (error) {
      await queue.close();
      throw error;
    }
  }

  async add(kind: JobKind, serverId: string): Promise<void> {
    await this.boss.send(kind, { serverId } satisfies JobData, { singletonKey: serverId });
  }

  /**
   * Works until the queue is empty. pg-boss's own workers poll, and leave a rejection unhandled if the
   * database goes away as a job ends, which would take the gateway down.
   */
  async drain(
    kind: JobKind,
    handle: (serverId: string) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    while (!signal.aborted) {
      const [job] = await this.boss.fetch<JobData>(kind);
      if (!job) return;
      await handle(job.data.serverId).finally(() => this.boss.deleteJob(kind, job.id));
    }
  }

  close(): Promise<void> {
    return this.boss.stop({ graceful: false });
  }
}
