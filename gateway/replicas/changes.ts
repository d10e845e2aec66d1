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
  /** Counts what it has heard, how much of that is in memory, and how much must be for it to be trusted. */
  heard: number;
  read: number;
  needed: number;
  isReloading: boolean;
  readAt: number;
}

/** Keeps memory in step with the tables that other replicas change. A slow reload holds up no other. */
export class Changes {
  private readonly followers: Follower[] = [];
  private readonly events = new EventEmitter<{ read: [] }>().setMaxListeners(0);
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
      heard: 0,
      read: 0,
      needed: 0,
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
    for (const follower of this.followers) {
      follower.needed = follower.heard + 1;
      void this.refresh(follower);
    }
  }

  deaf(): void {
    [this.isHearing, this.isBehind] = [false, true];
  }

  /** Waits up to `ms` for all that has been heard of so far to be in memory, and tells whether it is current. */
  async settled(ms: number): Promise<boolean> {
    const goals = this.followers.map(({ heard }) => heard);
    const isReached = (): boolean =>
      this.isCurrent && this.followers.every(({ read }, index) => read >= (goals[index] ?? 0));
    if (isReached()) return true;
    const signal = AbortSignal.timeout(ms);
    while (!isReached() && !signal.aborted)
      await once(this.events, 'read', { signal }).catch(() => undefined);
    return this.isCurrent;
  }

  private async refresh(follower: Follower, id?: string): Promise<void> {
    if (id === undefined || follower.unread?.add(id).size === MAX_IDS) follower.unread = undefined;
    follower.heard++;
    if (follower.isReloading) return;
    follower.isReloading = true;
    while (this.isHearing && follower.read < follower.heard) await this.reload(follower);
    follower.isReloading = false;
  }

  private async reload(follower: Follower): Promise<void> {
    const { heard, unread } = follower;
    [follower.readAt, follower.unread] = [Infinity, new Set()];
    try {
      await follower.reload(unread && [...unread]);
      follower.read = heard;
    } catch (error) {
      this.log.error(`Cannot read a change to ${follower.tables.join(', ')}: ${messageOf(error)}`);
      [follower.needed, follower.unread, this.isBehind] = [follower.heard, undefined, true];
      await sleep(RETRY_MS, undefined, { ref: false });
    }
    follower.readAt = performance.now();
    this.isBehind = !this.isHearing || this.followers.some(({ read, needed }) => read < needed);
    this.events.emit('read');
  }
}
