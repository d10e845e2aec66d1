import pLimit from 'p-limit';
import { backoffMs } from '../../core/async/backoff.js';
import type { Catalog, CatalogWatcher } from '../../core/model/catalog.js';
import { messageOf } from '../../core/model/errors.js';
import type { ScannerOptions } from '../jobs/scanner-options.js';
import type { Desk } from './desk.js';

const POLL_MS = 60_000;
/** Nothing in a lone scanner's own process tells it of new work. */
const POLL_ALONE_MS = 5000;
const IS_IN_USE = 'SELECT FROM catalog_runs UNION ALL SELECT FROM catalog_listings LIMIT 1';

/** The catalog's clock. The rest is loaded at its first use, so a gateway with no catalog never pays for it. */
export class PublicCatalog implements Catalog {
  private watcher: CatalogWatcher = { installed: () => [], notify: async () => undefined };
  private loading: Promise<Desk> | undefined;
  private readonly lifetime = new AbortController();
  private readonly inTurn = pLimit(1);
  private timer: NodeJS.Timeout | undefined;
  private failures = 0;

  constructor(private readonly options: ScannerOptions) {}

  watch(watcher: CatalogWatcher): void {
    this.watcher = watcher;
  }

  desk(): Promise<Desk> {
    const { watcher, lifetime } = this;
    return (this.loading ??= import('./desk.js').then(
      ({ Desk }) => new Desk({ ...this.options, watcher, signal: lifetime.signal, wake: () => this.wake() }),
    ));
  }

  /** Starts a round of background work. A fault in it is logged and tried again, and reaches no caller. */
  wake(): void {
    if (this.inTurn.pendingCount > 0) return;
    void this.inTurn(async () => {
      const { signal } = this.lifetime;
      if (signal.aborted) return;
      const waitMs = await this.round().catch((error: unknown) => {
        if (this.failures === 0 && !signal.aborted)
          this.options.log.warn(`The catalog is held up: ${messageOf(error)}`);
        return backoffMs(++this.failures, POLL_MS);
      });
      clearTimeout(this.timer);
      const pollMs = this.options.only === 'scanner' ? POLL_ALONE_MS : POLL_MS;
      if (!signal.aborted) this.timer = setTimeout(() => this.wake(), Math.min(waitMs, pollMs)).unref();
    });
  }

  /** Work that is cut short goes on at the next start. */
  async stop(): Promise<void> {
    this.lifetime.abort(new Error('The catalog is stopping'));
    clearTimeout(this.timer);
    await this.inTurn(async () => (await this.loading)?.close());
  }

  private async round(): Promise<number> {
    const { settings, database } = this.options;
    const hasWork = settings.crawler.schedule || (await database.pool.query(IS_IN_USE)).rowCount !== 0;
    const waitMs = hasWork ? await (await this.desk()).keeper.work() : POLL_MS;
    this.failures = 0;
    return waitMs;
  }
}
