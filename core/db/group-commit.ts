export interface GroupCommitLimits {
  readonly batchItems: number;
  readonly batchBytes: number;
  readonly queueItems: number;
  /** An item that has waited this long for its turn is refused. */
  readonly waitMs: number;
}

interface Waiting<T> {
  readonly item: T;
  readonly bytes: number;
  readonly since: number;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Keeps one write in flight, and puts whatever arrives meanwhile into the next. A lone item waits for
 * nobody, and a crowd shares one sync to disk.
 */
export class GroupCommit<T> {
  private readonly queue: Waiting<T>[] = [];
  private flushing: Promise<void> | undefined;

  constructor(
    private readonly write: (items: readonly T[]) => Promise<void>,
    private readonly limits: GroupCommitLimits,
  ) {}

  get waiting(): number {
    return this.queue.length;
  }

  /** Resolves once the item is committed. */
  add(item: T, bytes = 0): Promise<void> {
    if (this.queue.length >= this.limits.queueItems) {
      return Promise.reject(new Error('too many records are waiting for the database'));
    }
    return new Promise((resolve, reject) => {
      this.queue.push({ item, bytes, since: performance.now(), resolve, reject });
      this.flushing ??= this.flush();
    });
  }

  async drained(): Promise<void> {
    await this.flushing;
  }

  private async flush(): Promise<void> {
    do {
      // Lets the rest of this turn of the event loop join the batch.
      await new Promise(setImmediate);
      const batch = this.takeBatch();
      try {
        if (batch.length > 0) await this.write(batch.map(({ item }) => item));
        for (const { resolve } of batch) resolve();
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    } while (this.queue.length > 0);
    this.flushing = undefined;
  }

  private takeBatch(): Waiting<T>[] {
    const oldestAllowed = performance.now() - this.limits.waitMs;
    const firstFresh = this.queue.findIndex(({ since }) => since >= oldestAllowed);
    for (const { reject } of this.queue.splice(0, firstFresh === -1 ? this.queue.length : firstFresh)) {
      reject(new Error('the database did not answer in time'));
    }
    let count = 0;
    let bytes = 0;
    for (const waiting of this.queue) {
      if (count >= this.limits.batchItems || bytes >= this.limits.batchBytes) break;
      count++;
      bytes += waiting.bytes;
    }
    return this.queue.splice(0, count);
  }
}
