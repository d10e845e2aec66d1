import type {
  ArtifactPage,
  CrawlReport,
  Position,
  SourceFormat,
  SourceReport,
} from '../../core/model/crawl.js';
import { FetchError } from '../../core/net/guarded-client.js';
import { BoundReached } from './bounds.js';
import { dockerReader } from './docker.js';
import { type ClientOptions, PauseAsked, PoliteClient } from './polite-client.js';
import type { Batch, SourceReader } from './reader.js';
import { registryReader } from './registry.js';
import { sitemapReader } from './sitemap.js';
import { type CrawlSource, exclusionsOf } from './sources.js';

const READERS: Readonly<Record<SourceFormat, SourceReader>> = {
  registry: registryReader,
  docker: dockerReader,
  sitemap: sitemapReader,
};

export interface CrawlOptions extends ClientOptions {
  readonly sources: readonly CrawlSource[];
  /** For each source. */
  readonly maxRecords: number;
  readonly positions: ReadonlyMap<string, Position>;
  /** Must store the page and its `next` as one, so that a crash neither loses a row nor repeats one. */
  readonly save: (page: ArtifactPage, soFar: CrawlReport) => Promise<void>;
}

type Progress = { -readonly [Key in keyof SourceReport]: SourceReport[Key] };

/** Tells one row from the others of its source. */
export function keyOfRow(format: SourceFormat, row: unknown): string | undefined {
  const identity = READERS[format].identify(row);
  return identity && `${identity.name} ${identity.version}`;
}

/** Reads each source in turn. One that fails costs only its own remaining rows. */
export async function crawl(options: CrawlOptions): Promise<CrawlReport> {
  const client = new PoliteClient(options);
  try {
    return await new Crawl(options, client).run();
  } finally {
    await client.close();
  }
}

class Crawl {
  private readonly progress: Progress[] = [];

  constructor(
    private readonly options: CrawlOptions,
    private readonly client: PoliteClient,
  ) {}

  async run(): Promise<CrawlReport> {
    for (const source of this.options.sources) {
      const { records = 0, complete = false } =
        this.options.before?.sources.find(({ key }) => key === source.key) ?? {};
      const progress: Progress = { key: source.key, records, complete, bound: null, problem: null };
      this.progress.push(progress);
      if (complete) continue;
      await this.read(source, progress).catch((error: unknown) => {
        if (error instanceof BoundReached) progress.bound = error.bound;
        else if (error instanceof FetchError)
          progress.problem = `Cannot read ${source.url.host}: ${error.message}.`;
        else throw error;
      });
    }
    return this.report();
  }

  private async read(source: CrawlSource, progress: Progress): Promise<void> {
    const stored = this.options.positions.get(source.key);
    const { notBefore, ...start } = stored?.url === source.url.href ? stored : { url: source.url.href };
    if (notBefore !== undefined && Date.parse(notBefore) > Date.now()) throw new PauseAsked(notBefore);
    let position: Position = start;
    const room = (): number => this.roomFor(progress);
    const seen = new Set<string>();
    this.checkRoom(progress);
    try {
      const turn = { source, position, room, get: this.client.get.bind(this.client, source) };
      for await (const batch of READERS[source.format].batches(turn)) {
        const { rows, cutAfter } = this.take(source, batch, seen, room());
        const isWhole = cutAfter === undefined;
        position = isWhole ? batch.next : { ...batch.at, after: cutAfter };
        progress.records += rows.length;
        progress.complete = isWhole && batch.isLast;
        await this.save(source, {
          origin: batch.origin,
          rows,
          roster: batch.roster?.slice(),
          next: position,
        });
        if (isWhole && batch.problem !== undefined) throw new FetchError(batch.problem);
        if (!progress.complete) this.checkRoom(progress);
      }
    } catch (error) {
      if (error instanceof PauseAsked)
        await this.save(source, {
          origin: source.url.href,
          rows: [],
          next: { ...position, notBefore: error.until },
        });
      throw error;
    }
  }

  /** The rows that are new to this run and fit in it. `cutAfter` marks the last of them where others did not fit. */
  private take(
    { format }: CrawlSource,
    batch: Batch,
    seen: Set<string>,
    room: number,
  ): { rows: unknown[]; cutAfter?: string } {
    const excluded = exclusionsOf(this.options.settings);
    const keys = batch.rows.map((row, index) => keyOfRow(format, row) ?? `#${index}`);
    const rows: unknown[] = [];
    // Where the marked row is gone, the whole batch is taken again: an import forgives repeats, but not gaps.
    const first = batch.at.after === undefined ? 0 : keys.indexOf(batch.at.after) + 1;
    for (const key of keys.slice(0, first)) seen.add(key);
    for (const [index, key] of keys.entries()) {
      const row = batch.rows[index];
      const name = READERS[format].identify(row)?.name;
      if (index < first || (name !== undefined && (seen.has(key) || excluded.name(name)))) continue;
      if (rows.length === room) return { rows, cutAfter: keys[index - 1] };
      seen.add(key);
      rows.push(row);
    }
    return { rows };
  }

  private roomFor({ records }: Progress): number {
    const total = this.progress.reduce((sum, each) => sum + each.records, 0);
    return Math.min(this.options.maxRecords - records, this.options.bounds.records - total);
  }

  private checkRoom(progress: Progress): void {
    if (this.roomFor(progress) > 0) return;
    throw new BoundReached(progress.records >= this.options.maxRecords ? 'records' : 'run-records');
  }

  private save(
    { key, format }: CrawlSource,
    part: Omit<ArtifactPage, 'source' | 'format' | 'observedAt'>,
  ): Promise<void> {
    return this.options.save(
      { source: key, format, observedAt: new Date().toISOString(), ...part },
      this.report(),
    );
  }

  private report(): CrawlReport {
    return { sources: this.progress.map((each) => ({ ...each })), ...this.client.spent };
  }
}
