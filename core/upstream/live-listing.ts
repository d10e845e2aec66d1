import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeKind, Connection } from './connection.js';
import { type Listing, readLists } from './listing.js';

/** Between re-readings in a row, so that a server that announces changes without end costs little. */
const PAUSE_MS = 100;

/** `announced` holds the lists that the server itself said had changed. */
export type OnRelisted = (before: Listing, after: Listing, announced: readonly ChangeKind[]) => Promise<void>;

/** Each kind is read by itself, so that slow resources hold up no tool. */
interface Lane {
  unread?: boolean;
  announced?: boolean;
  reading?: Promise<void>;
  readAt?: number;
}

/** What one open connection offers, read again after each change notice. */
export class LiveListing {
  private readonly lanes: Readonly<Record<ChangeKind, Lane>> = { tools: {}, prompts: {}, resources: {} };

  constructor(
    private readonly connection: Connection,
    public current: Listing,
    private readonly onRelisted: OnRelisted,
  ) {}

  noticeChange(kind: ChangeKind): void {
    this.lanes[kind].announced = true;
    this.reread(kind);
  }

  reread(kind: ChangeKind): void {
    const lane = this.lanes[kind];
    if (lane.unread && lane.reading) return;
    lane.unread = true;
    this.settle(kind).catch(() => undefined);
  }

  /** Undefined when no notice is unread. A failed reading leaves its notice unread, to be tried again. */
  pending(kinds: readonly ChangeKind[]): Promise<unknown> | undefined {
    const busy = kinds.filter((kind) => this.lanes[kind].reading !== undefined || this.lanes[kind].unread);
    return busy.length > 0 ? Promise.all(busy.map((kind) => this.settle(kind))) : undefined;
  }

  /** Covers every notice so far, but no later ones, so that it ends whatever the server does. */
  private async settle(kind: ChangeKind): Promise<void> {
    const lane = this.lanes[kind];
    if (lane.reading) await lane.reading;
    if (lane.unread) lane.reading ??= this.read(kind).finally(() => (lane.reading = undefined));
    await lane.reading;
  }

  private async read(kind: ChangeKind): Promise<void> {
    const lane = this.lanes[kind];
    await sleep(Math.max((lane.readAt ?? 0) + PAUSE_MS - performance.now(), 0));
    const announced = lane.announced ? [kind] : [];
    lane.unread = lane.announced = false;
    try {
      const lists = await readLists(this.connection, [kind]);
      const before = this.current;
      this.current = { ...before, ...lists };
      await this.onRelisted(before, this.current, announced);
    } catch (error) {
      lane.unread = true;
      throw error;
    } finally {
      lane.readAt = performance.now();
    }
  }
}
