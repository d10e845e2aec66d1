import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf } from '../../core/model/errors.js';

const RETRY_MS = 1000;
/** A change of our own that is this close to a reload may have been overwritten by what that reload had read. */
const OVERLAP_MS = 1000;
/** With this many changed rows, everything is read. */
const MAX_IDS = 5000;

interface Follower {
  readonly tables: readonly string[];
  /** Is given the ids of the rows that changed, where those are all known. */
  readonly reload: (ids?: readonly string[]) => Promise<unknown>;
  unread: Set<string> | undefined;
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
    this.followers.push({
      tables,
      reload,
      unread: undefined,
      isStale: false,
      isReloading: false,
      readAt: -Infinity,
    });
  }

  changed(table: string, by: 'us' | 'another', id?: string): void {
    for (const follower of this.followers) {
      const matters = by === 'another' || performance.now() - follower.readAt < OVERLAP_MS;
      if (matters && follower.tables.includes(table)) void this.refresh(follower, id);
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

  private async refresh(follower: Follower, id?: string): Promise<void> {
    if (id === undefined || follower.unread?.add(id).size === MAX_IDS) follower.unread = undefined;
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
    const ids = follower.unread && [...follower.unread];
    [follower.isStale, follower.readAt, follower.unread] = [false, Infinity, new Set()];
    try {
      await follower.reload(ids);
    } catch (error) {
      this.log.error(`Cannot read a change to ${follower.tables.join(', ')}: ${messageOf(error)}`);
      [follower.isStale, follower.unread, this.isBehind] = [true, undefined, true];
      await sleep(RETRY_MS, undefined, { ref: false });
    }
    follower.readAt = performance.now();
  }
}
