import type { Position } from '../../core/model/crawl.js';
import type { GuardedResponse } from '../../core/net/guarded-client.js';
import type { Wanted } from './polite-client.js';
import type { CrawlSource } from './sources.js';

/** One response of a source, as rows. */
export interface Batch {
  readonly origin: string;
  readonly rows: readonly unknown[];
  readonly roster?: readonly string[];
  /** The position that fetches this batch again, and the one that follows it. */
  readonly at: Position;
  readonly next: Position;
  readonly isLast: boolean;
  /** A clause that says why nothing can follow it in this run. */
  readonly problem?: string;
}

export interface Turn {
  readonly source: CrawlSource;
  readonly position: Position;
  /** How many more records the run will take. */
  readonly room: () => number;
  readonly get: (wanted: Wanted) => Promise<GuardedResponse>;
}

/** How one format is fetched, and how its rows are told apart. */
export interface SourceReader {
  batches(turn: Turn): AsyncIterable<Batch>;
  /** Undefined for a row that names no server, which the importer reports. */
  identify(row: unknown): { readonly name: string; readonly version: string } | undefined;
}
