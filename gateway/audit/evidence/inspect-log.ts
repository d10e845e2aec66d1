import type pg from 'pg';
import type { Logger } from 'pino';
import { Threads } from '../../../core/async/threads.js';
import { messageOf } from '../../../core/model/errors.js';
import { logSize } from '../reading/stored-events.js';
import type { Queryable } from '../transaction.js';
import { type InspectedPage, inspectPage, type Page } from './inspect-page.js';

/** A log of up to this many events is checked in about the time that threads take to start. */
const MOST_WITHOUT_THREADS = 10_000;
/** Each keeps a core busy, with PostgreSQL's share. Further cores are left to calls. */
const THREADS = 2;
const PAGES_AHEAD = 4;
/** Calls wait while the gateway's own thread inspects a page, so its pages are short. */
const PAGE_LENGTH = { here: 200, inThread: 2500 };

export interface Snapshot {
  readonly db: Queryable;
  /** How threads reach the same database. */
  readonly connection: pg.ClientConfig;
  readonly log: Logger;
}

export interface ThreadSettings {
  readonly connection: pg.ClientConfig;
  /** As `pg_export_snapshot` named it. */
  readonly snapshot: string;
}

/** Every page of the log, in order. */
export async function* inspectLog(snapshot: Snapshot): AsyncGenerator<InspectedPage> {
  const { db } = snapshot;
  const threads = (await logSize(db)) > MOST_WITHOUT_THREADS ? await startThreads(snapshot) : undefined;
  const length = threads ? PAGE_LENGTH.inThread : PAGE_LENGTH.here;
  for await (const page of threads?.map(pagesOf(length), PAGES_AHEAD) ?? inspectHere(db, pagesOf(length))) {
    yield page;
    if (page.findings.length < length) return;
  }
}

/** None where the database has no connection to spare. The checks are the same without them. */
async function startThreads({
  db,
  connection,
  log,
}: Snapshot): Promise<Threads<Page, InspectedPage> | undefined> {
  const { rows } = await db.query<{ name: string }>('SELECT pg_export_snapshot() AS name');
  const settings: ThreadSettings = { connection, snapshot: rows[0]?.name ?? '' };
  try {
    return await Threads.start(new URL('inspect-thread.js', import.meta.url), THREADS, settings);
  } catch (error) {
    log.warn(`The audit log is checked without threads, which is slower: ${messageOf(error)}`);
    return undefined;
  }
}

async function* inspectHere(db: Queryable, pages: Iterable<Page>): AsyncGenerator<InspectedPage> {
  for (const page of pages) yield await inspectPage(db, page);
}

function* pagesOf(length: number): Generator<Page> {
  for (let number = 0; ; number++) yield { number, length };
}
