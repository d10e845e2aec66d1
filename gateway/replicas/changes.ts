import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf } from '../../core/model/errors.js';

const RETRY_MS = 1000;
/** A change of our own that is this close to a reload may have been overwritten by what that reload had read. */
const OVERLAP_MS = 1000;

interface Follower {
  readonly tables: readonly string[];
  readonly reload: () => Promise<unknown>;
  isStale: boolean;
  isReloading: boolean;
  readAt: number;
}

/** Keeps memory in step with the tables that other replicas change. A slow reload holds up no other. */
export class Changes {
  private readonly followers: Follower[] = [];
  private readonly events = new EventEmitter<{ settled: [] }>().setMaxListeners(0);
  private isHearing = false;
  /** From the loss of the link, or a failed reload, until all is read again. */
  private isBehind = true;

  constructor(private readonly log: Logger) {}

  /** False while a revocation or a new policy could have been missed. */
  get isCurrent(): boolean {
    return !this.isBehind;
  }

  follow(tables: readonly string[], reload: Follower['reload']): void {
    this.followers.push({ tables, reload, isStale: false, isReloading: false, readAt: -Infinity });
  }

  changed(table: string, by: 'us' | 'another'): void {
    for (const follower of this.followers) {
      const matters = by === 'another' || performance.now() - follower.readAt < OVERLAP_MS;
      if (matters && follower.tables.includes(table)) void this.refresh(follower);
    }
  }

  hearing(): void {
    this.isHearing = true;
    for (const follower of this.followers) void this.refresh(follower);
  }

  deaf(): void {
    [this.isHearing, this.isBehind] = [false, true];
  }

  /** Waits up to `ms` for all that has been heard of to be in memory, and tells whether it is current. */
  async settled(ms: number): Promise<boolean> {
    if (this.isBehind || this.isReloading)
      await once(this.events, 'settled', { signal: AbortSignal.timeout(ms) }).catch(() => undefined);
    return this.isCurrent;
  }

  private get isReloading(): boolean {
    return this.followers.some(({ isReloading }) => isReloading);
  }

  private async refresh(follower: Follower): Promise<void> {
    follower.isStale = true;
    if (follower.isReloading) return;
    follower.isReloading = true;
    while (this.isHearing && follower.isStale) await this.reload(follower);
    follower.isReloading = false;
    if (!this.isHearing || this.isReloading) return;
    this.isBehind = false;
    this.events.emit('settled');
  }

  private async reload(follower: Follower): Promise<void> {
    [follower.isStale, follower.readAt] = [false, Infinity];
    try {
      await follower.reload();
    } catch (error) {
      this.log.error(`Cannot read a change to ${follower.tables.join(', ')}: ${messageOf(error)}`);
      [follower.isStale, this.isBehind] = [true, true];
      await sleep(RETRY_MS, undefined, { ref: false });
    }
    follower.readAt = performance.now();
  }
}
