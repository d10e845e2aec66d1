import pLimit from 'p-limit';
import { backoffMs } from '../core/async/backoff.js';
import { settlesWithin } from '../core/async/deadline.js';
import { messageOf } from '../core/model/errors.js';
import type { ScanResult, Scans, ScanTarget } from '../core/model/scan.js';
import { PublicCatalog } from './catalog/catalog.js';
import { applyRequest } from './jobs/requests.js';
import { JOB_KINDS } from './jobs/scan-state.js';
import { ScanStore, type ScheduleEntry } from './jobs/scan-store.js';
import type { ScannerOptions } from './jobs/scanner-options.js';
import type { Workers } from './jobs/workers.js';

/** This process's own work wakes it at once. It polls only for what other replicas have done. */
const POLL_MS = { idle: 60_000, awaitingFirstScore: 1000, alone: 2000 };
const STOP_MS = 5000;

/** Keeps every server's scan up to date. A round reads the schedule, announces new results and queues what is due. */
export class Scanner implements Scans {
  readonly catalog: PublicCatalog;
  private readonly store: ScanStore;
  private readonly listeners: ((result: ScanResult) => void)[] = [];
  /** The time of the last result that was announced for each server. */
  private announced = new Map<string, number>();
  private readonly createdAt = Date.now();
  private readonly lifetime = new AbortController();
  private readonly inTurn = pLimit(1);
  private workers: Workers | undefined;
  private isStarted = false;
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;

  constructor(private readonly options: ScannerOptions) {
    this.catalog = new PublicCatalog(options);
    this.store = new ScanStore(options.database.prisma);
  }

  /** Returns at once. A fault in the background is logged and tried again, and reaches no caller. */
  async start(): Promise<void> {
    this.isStarted = true;
    this.wake();
    this.catalog.wake();
  }

  /** Work that is cut short is due again at the next start. */
  async stop(): Promise<void> {
    this.lifetime.abort(new Error('The scanner is stopping'));
    clearTimeout(this.timer);
    await settlesWithin(
      Promise.allSettled([this.inTurn(() => this.workers?.close()), this.catalog.stop()]),
      STOP_MS,
    );
  }

  async request(target: ScanTarget, why: 'changed' | 'demand'): Promise<void> {
    const request = { target, why, settings: this.options.settings, now: new Date() };
    if (await this.store.update(target.serverId, (stored) => applyRequest(stored?.state, request)))
      this.wake();
  }

  forget(serverId: string): Promise<void> {
    return this.store.remove(serverId);
  }

  latest(): Promise<ScanResult[]> {
    return this.store.results();
  }

  subscribe(listener: (result: ScanResult) => void): void {
    this.listeners.push(listener);
  }

  wake(): void {
    if (!this.isStarted || this.inTurn.pendingCount > 0) return;
    void this.inTurn(async () => {
      const { signal } = this.lifetime;
      if (signal.aborted) return;
      const waitMs = await this.round().catch((error: unknown) => {
        if (this.failures === 0) this.options.log.warn(`Scans are held up: ${messageOf(error)}`);
        return backoffMs(++this.failures, POLL_MS.idle);
      });
      clearTimeout(this.timer);
      if (!signal.aborted) this.timer = setTimeout(() => this.wake(), waitMs).unref();
    });
  }

  /** Returns how long the next round can wait. */
  private async round(): Promise<number> {
    const schedule = await this.store.schedule();
    await this.announce(schedule);
    const now = Date.now();
    const { only } = this.options;
    const idleMs = only === 'scanner' ? POLL_MS.alone : POLL_MS.idle;
    let next = now + (schedule.every(({ resultAt }) => resultAt) ? idleMs : POLL_MS.awaitingFirstScore);
    for (const kind of only === 'gateway' ? [] : JOB_KINDS) {
      for (const { serverId, dueAt } of schedule) {
        const time = dueAt[kind]?.getTime() ?? Infinity;
        if (time > now) next = Math.min(next, time);
        else await (this.workers ??= await this.startWorkers()).add(kind, serverId);
      }
    }
    this.failures = 0;
    return Math.max(next - Date.now(), 0);
  }

  /** Loaded when the first job is due, so that a gateway with fresh results never pays for them. */
  private async startWorkers(): Promise<Workers> {
    const { Workers } = await import('./jobs/workers.js');
    const { store, lifetime } = this;
    return Workers.start({ ...this.options, store, signal: lifetime.signal, onJobEnded: () => this.wake() });
  }

  private async announce(schedule: readonly ScheduleEntry[]): Promise<void> {
    const times = new Map(schedule.map(({ serverId, resultAt }) => [serverId, resultAt?.getTime() ?? 0]));
    for (const [serverId, time] of times) {
      const last = this.announced.get(serverId);
      if (last === undefined ? time < this.createdAt : time === last) continue;
      for (const result of await this.store.results(serverId)) this.tell(result);
    }
    this.announced = times;
  }

  private tell(result: ScanResult): void {
    for (const listener of this.listeners) {
      try {
        listener(result);
      } catch (error) {
        this.options.log.error(`A scan result could not be used: ${messageOf(error)}`);
      }
    }
  }
}
