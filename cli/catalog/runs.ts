import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CatalogRun } from '../../core/model/catalog.js';
import { OperatorError } from '../../core/model/errors.js';
import { AdminApi, type AdminOptions, path } from '../admin-api.js';
import { note, print, printJson } from '../output.js';
import { formatCrawl, shortfallsOf } from './crawl-report.js';

const POLL_MS = 200;
const RUN_DEADLINE_MS = 3_600_000;

export async function importFile(file: string, options: AdminOptions & { source?: string }): Promise<void> {
  const { readImportFile } = await import('./import-file.js');
  const { pages, warnings } = await readImportFile(file, options.source);
  const api = await AdminApi.connect(options);
  for (const warning of warnings) note(warning);
  const { id } = await api.send<CatalogRun>('POST', '/catalog/uploads');
  for (const page of pages) await api.send('POST', path`/catalog/uploads/${id}/pages`, page);
  await reportRun(
    api,
    await api.send('POST', path`/catalog/uploads/${id}/import`, { file: basename(file) }),
    options,
  );
}

/** Waits for a run's end. It goes on in the gateway if this command is interrupted. */
export async function reportRun(api: AdminApi, begun: CatalogRun, { json }: AdminOptions): Promise<void> {
  let run = begun;
  for (const deadline = Date.now() + RUN_DEADLINE_MS; run.finishedAt === null;) {
    if (Date.now() > deadline)
      throw new OperatorError('It is still under way; watch it with: gatehouse catalog runs');
    await sleep(POLL_MS);
    run = await api.get<CatalogRun>(path`/catalog/runs/${run.id}`);
  }
  const { crawl, import: report, error, attempts } = run;
  if (!report) throw new OperatorError(`The import failed ${attempts} times, and was given up: ${error}`);
  const { rows, added, changed, unchanged, removed, skipped, problems } = report;
  if (json) await printJson(run);
  else {
    if (crawl) await print(formatCrawl(crawl));
    await print(
      `Read ${rows} rows: ${added} added, ${changed} changed, ${unchanged} unchanged, ${skipped} skipped.`,
    );
    if (removed) await print(`No longer listed by their source: ${removed}.`);
  }
  for (const { source, row, reason } of problems) note(`Skipped ${row} of ${source}: ${reason}`);
  if (skipped > problems.length) note(`${skipped - problems.length} more were skipped.`);
  for (const shortfall of crawl ? shortfallsOf(crawl) : []) note(shortfall);
  if (error !== null) note(`The crawl was given up: ${error}`);
  const foundNothingSound = rows > 0 && skipped === rows;
  if (error !== null || foundNothingSound || crawl?.sources.some(({ problem }) => problem !== null))
    process.exitCode = 1;
}
