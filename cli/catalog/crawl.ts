import { defaultConfig, loadConfig } from '../../core/config/load.js';
import { parseInput } from '../../core/config/validate.js';
import { crawlerSettingsSchema } from '../../core/model/crawl.js';
import { RUN_BOUNDS } from '../../scanner/sources/bounds.js';
import { crawl } from '../../scanner/sources/crawl.js';
import { selectSources, sourcesOf } from '../../scanner/sources/sources.js';
import { note, print, printJson } from '../output.js';
import { ArtifactFile } from './artifact-file.js';
import { formatCrawl, shortfallsOf } from './crawl-report.js';

export interface CrawlCommandOptions {
  readonly out: string;
  readonly after?: string;
  readonly source?: string[];
  readonly maxRecords?: number;
  readonly contact?: string;
  readonly acknowledgeTerms?: boolean;
  readonly config?: string;
  readonly json?: boolean;
}

export async function crawlToFile(options: CrawlCommandOptions): Promise<void> {
  const hostEnv = process.env;
  const { scanner } =
    options.config === undefined ? defaultConfig() : (await loadConfig(options.config, hostEnv)).config;
  const crawler = parseInput(crawlerSettingsSchema, {
    ...scanner.crawler,
    contact: options.contact ?? scanner.crawler.contact,
  });
  const settings = { ...scanner, crawler };
  const sources = selectSources(sourcesOf(settings, options.acknowledgeTerms), options.source ?? []);
  const file = await ArtifactFile.open(options.out, options.after);
  if (crawler.contact === undefined)
    note('The sources are not told how to reach you. Set scanner.crawler.contact, or pass --contact.');

  const report = await crawl({
    settings,
    hostEnv,
    sources,
    bounds: RUN_BOUNDS,
    maxRecords: options.maxRecords ?? crawler.maxRecords,
    positions: file.positions,
    // Being ended at any moment loses nothing, so no signal is caught.
    signal: new AbortController().signal,
    async save(page, soFar) {
      await file.append(page);
      if (process.stderr.isTTY)
        process.stderr.write(`\r\x1b[K${page.source}: ${soFar.sources.at(-1)?.records} records`);
    },
  }).finally(() => file.close());

  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  await (options.json ? printJson(report) : print(formatCrawl(report)));
  for (const shortfall of shortfallsOf(report)) note(shortfall);
  if (!options.json) note(`Import it with: gatehouse catalog import ${options.out}`);
  if (report.sources.some(({ problem }) => problem !== null)) process.exitCode = 1;
}
