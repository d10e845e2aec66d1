import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeKind, Connection } from './connection.js';
import { type Listing, rereadLists } from './listing.js';

/** Between re-readings in a row, so that a server that announces changes without end costs little. */
const PAUSE_MS = 100;

/** What one open connection offers, read again after each change notice. */
export class LiveListing {
  private readonly unread = new Set<ChangeKind>();
  private readonly announced = new Set<ChangeKind>();
  private reading: Promise<void> | undefined;
  private lastReadAt = 0;

  constructor(
    private readonly connection: Connection,
    public current: Listing,
    /** `announced` holds the lists that the server itself said had changed. */
    private readonly onRead: (before: Listing, announced: readonly ChangeKind[]) => Promise<void>,
  ) {}

  noticeChange(kind: ChangeKind): void {
    this.announced.add(kind);
    this.reread(kind);
  }

  reread(kind: ChangeKind): void {
    if (this.unread.has(kind)) return;
    this.unread.add(kind);
    this.settled().catch(() => undefined);
  }

  /** Undefined when no notice is unread. A failed reading leaves its notices unread, to be tried again. */
  get pending(): Promise<void> | undefined {
    return this.reading || this.unread.size > 0 ? this.settled() : undefined;
  }

  /** Covers every notice so far, but no later ones, so that it ends whatever the server does. */
  private async settled(): Promise<void> {
    await this.reading;
    if (this.unread.size > 0) this.reading ??= this.read().finally(() => (this.reading = undefined));
    await this.reading;
  }

  private async read(): Promise<void> {
    await sleep(Math.max(this.lastReadAt + PAUSE_MS - performance.now(), 0));
    const kinds = [...this.unread];
    const announced = [...this.announced];
    this.unread.clear();
    this.announced.clear();
    try {
      const before = this.current;
      this.current = await rereadLists(this.connection, before, kinds);
      await this.onRead(before, announced);
    } catch (error) {
      for (const kind of kinds) this.unread.add(kind);
      throw error;
    } finally {
      this.lastReadAt = performance.now();
    }
  }
}
