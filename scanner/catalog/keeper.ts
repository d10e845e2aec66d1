import type { CatalogWatcher } from '../../core/model/catalog.js';
import type { Researcher } from '../facts/researcher.js';
import { HOUR_MS } from '../jobs/requests.js';
import type { ScannerOptions } from '../jobs/scanner-options.js';
import { SCHEDULED_BOUNDS } from '../sources/bounds.js';
import { sourcesOf } from '../sources/sources.js';
import { enrichNext } from './enrich.js';
import { giveNotices } from './notices.js';
import { rebuildStale, refreshScale, rescore } from './rebuild.js';
import { advance, type JobContext } from './run-job.js';

/** Any number that no other advisory lock uses. */
const LOCK = 7_402_118_001;
/** Gateways without a scanner only give notices, which must not wait for a scanner's crawl. */
const NOTICES_LOCK = 7_402_118_002;
const LOCKED_OUT_MS = 5000;
/** Freshness and staleness change with the date alone. */
const RESCORE_AFTER_MS = 7 * 24 * HOUR_MS;

export interface KeeperOptions extends ScannerOptions, JobContext {
  readonly researcher: Researcher;
  readonly watcher: CatalogWatcher;
}

/** All the catalog's background work, one step at a time and on one replica at a time. */
export class Keeper {
  private installed: string[] = [];
  private tidiedAt = -Infinity;

  constructor(private readonly options: KeeperOptions) {}

  /** Works until nothing is due. Returns how soon something will be, if that is known. */
  async work(): Promise<number> {
    const onlyNotices = this.options.only === 'gateway';
    // The lock goes with its connection, so a replica that dies or loses it leaves its run to the next.
    const client = await this.options.database.pool.connect();
    const held = new AbortController();
    const onLost = (): void => held.abort(new Error('Its lock went with a database connection'));
    client.on('error', onLost);
    const signal = AbortSignal.any([this.options.signal, held.signal]);
    try {
      const { rows } = await client.query<{ held: boolean }>('SELECT pg_try_advisory_lock($1) AS held', [
        onlyNotices ? NOTICES_LOCK : LOCK,
      ]);
      if (!rows[0]?.held) return LOCKED_OUT_MS;
      await this.notify();
      if (onlyNotices) return Infinity;
      while (await this.step({ ...this.options, signal })) signal.throwIfAborted();
      return ((await this.options.stores.runs.next())?.dueAt.getTime() ?? Infinity) - Date.now();
    } finally {
      client.off('error', onLost);
      await client.query('SELECT pg_advisory_unlock_all()').then(
        () => client.release(),
        () => client.release(true),
      );
    }
  }

  /** What a person is waiting for comes first. */
  private async step(options: KeeperOptions): Promise<boolean> {
    const { stores, settings, researcher, sandboxes } = options;
    await this.schedule();
    const next = await stores.runs.next();
    if (next && next.dueAt.getTime() <= Date.now()) {
      await advance(next.run, options, () => this.notify());
      return true;
    }
    // Entries that an import has yet to finish must not be built from half its claims.
    if (next) return false;
    await this.tidy(options);
    if (await enrichNext(researcher, this.installed, options)) return true;
    return settings.startTest.catalog && (await import('./start-tests.js')).testNext(sandboxes, options);
  }

  private async schedule(): Promise<void> {
    const { stores, settings } = this.options;
    const official = sourcesOf(settings).find(({ key }) => key === 'official-registry');
    if (!settings.crawler.schedule || official?.refusal !== null) return;
    if (await stores.runs.wasScheduledSince(new Date(Date.now() - HOUR_MS))) return;
    await stores.runs.beginCrawl('schedule', {
      sources: [official.key],
      maxRecords: SCHEDULED_BOUNDS.records,
    });
  }

  private async tidy({ stores, signal }: KeeperOptions): Promise<void> {
    await rebuildStale(stores, signal);
    const now = Date.now();
    if (now - this.tidiedAt < HOUR_MS) return;
    await stores.runs.expire(now);
    await rescore(stores, await stores.entries.scoredBefore(new Date(now - RESCORE_AFTER_MS)), signal);
    await refreshScale(stores, signal);
    this.tidiedAt = now;
  }

  private async notify(): Promise<void> {
    const { only, stores, watcher } = this.options;
    // Only a gateway knows what is installed.
    this.installed = only === 'scanner' ? await stores.memos.installed() : await giveNotices(stores, watcher);
    if (only === 'gateway') await stores.memos.setInstalled(this.installed);
  }
}
