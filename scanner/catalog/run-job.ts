import { backoffMs } from '../../core/async/backoff.js';
import type { ImportReport } from '../../core/model/catalog.js';
import type { CrawlReport } from '../../core/model/crawl.js';
import { messageOf } from '../../core/model/errors.js';
import type { EndpointOptions } from '../facts/endpoints.js';
import { RUN_BOUNDS, SCHEDULED_BOUNDS } from '../sources/bounds.js';
import { crawl } from '../sources/crawl.js';
import { exclusionsOf, selectSources, sourcesOf } from '../sources/sources.js';
import { readPage } from './read-page.js';
import { batchesOf, rebuildStale } from './rebuild.js';
import type { StoredRun } from './run-store.js';
import type { Stores } from './stores.js';

const MAX_ATTEMPTS = 5;
const MAX_PROBLEMS = 100;

export interface JobContext extends EndpointOptions {
  readonly stores: Stores;
  readonly signal: AbortSignal;
}

/** Takes a run one state further. An attempt is counted first, so that one which kills the process counts too. */
export async function advance(
  run: StoredRun,
  context: JobContext,
  whenImported: () => Promise<void>,
): Promise<void> {
  const { runs } = context.stores;
  const { id, state } = run;
  if (run.attempts >= MAX_ATTEMPTS) {
    // What a crawl has stored will not be fetched again, so it is imported all the same.
    const error = run.error ?? `It was cut short ${MAX_ATTEMPTS} times.`;
    await runs.update(
      id,
      state === 'crawling' ? { state: 'importing', attempts: 0, error } : { state: 'failed', error },
    );
    return;
  }
  const attempts = run.attempts + 1;
  await runs.update(id, { attempts });
  try {
    if (state === 'crawling')
      await runs.update(id, { crawl: await runCrawl(run, context), state: 'importing', attempts: 0 });
    else {
      const report = await importPages(run, context);
      await whenImported();
      await runs.update(id, { import: report, state: 'done', ...(attempts > 1 && { error: null }) });
    }
  } catch (error) {
    if (context.signal.aborted) await runs.update(id, { attempts: run.attempts });
    else {
      const waitMs = attempts < MAX_ATTEMPTS ? backoffMs(2 * attempts) : 0;
      await runs.update(id, { error: messageOf(error), dueAt: new Date(Date.now() + waitMs) });
    }
  }
}

/** After a restart, only what is left of the run's bounds is spent. */
async function runCrawl(
  { id, trigger, request, crawl: before }: StoredRun,
  context: JobContext,
): Promise<CrawlReport> {
  const { settings, stores } = context;
  const bounds = trigger === 'schedule' ? SCHEDULED_BOUNDS : RUN_BOUNDS;
  return crawl({
    ...context,
    bounds,
    before: before ?? undefined,
    sources: selectSources(sourcesOf(settings), request?.sources ?? []),
    maxRecords: request?.maxRecords ?? settings.crawler.maxRecords,
    positions: await stores.memos.positions(),
    save: (page, soFar) => stores.runs.addCrawled(id, page, soFar),
  });
}

async function importPages(
  { id }: StoredRun,
  { stores, settings, signal }: JobContext,
): Promise<ImportReport> {
  const excluded = exclusionsOf(settings);
  const tally = { rows: 0, added: 0, changed: 0, removed: 0, skipped: 0 };
  const problems: ImportReport['problems'][number][] = [];
  for await (const whole of stores.runs.pagesOf(id)) {
    const { source, roster } = whole;
    for (const [index, rows] of (whole.rows.length > 0 ? batchesOf(whole.rows) : [[]]).entries()) {
      signal.throwIfAborted();
      const page = { ...whole, rows, roster: index === 0 ? roster : undefined };
      const read = readPage(page, tally.rows, (name) => excluded.name(source) || excluded.name(name));
      const { added, changed, removed } = await stores.claims.write(page, read.rows);
      tally.rows += rows.length;
      tally.added += added;
      tally.changed += changed;
      tally.removed += removed;
      tally.skipped += read.problems.length;
      problems.push(...read.problems.slice(0, MAX_PROBLEMS - problems.length));
    }
  }
  await rebuildStale(stores, signal);
  return {
    ...tally,
    unchanged: Math.max(0, tally.rows - tally.added - tally.changed - tally.skipped),
    problems,
  };
}
