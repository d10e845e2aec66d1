import type { Position } from '../../core/model/crawl.js';
import { isFields } from '../../core/model/unchecked.js';
import { FetchError } from '../../core/net/guarded-client.js';
import { fieldsOf } from '../facts/fields.js';
import { MIB } from './bounds.js';
import { StatusError } from './polite-client.js';
import type { Batch, SourceReader, Turn } from './reader.js';

const PAGE_SIZE = 100;
/** GitHub's rows carry a README each. */
const MAX_PAGE_BYTES = 16 * MIB;
const REJECTED = new Set([400, 422]);

interface Listing {
  readonly origin: string;
  readonly rows: readonly unknown[];
  readonly cursor: string | undefined;
  readonly askedAt: string;
}

/** The rows of a listing. Undefined for anything else. */
export function registryRowsOf(document: unknown): unknown[] | undefined {
  const { servers, metadata } = fieldsOf(document);
  // Go writes an empty list as null.
  return Array.isArray(servers) ? servers : servers === null && isFields(metadata) ? [] : undefined;
}

/** The oldest API has no wrapper around a row's server.json. */
export function serverOfRow(row: unknown): unknown {
  return isFields(row) && 'server' in row ? row.server : row;
}

/** The official registry's API, which GitHub's and private registries share. */
export const registryReader: SourceReader = {
  identify(row) {
    const { name, version } = fieldsOf(serverOfRow(row));
    return typeof name === 'string' ? { name, version: JSON.stringify(version ?? '') } : undefined;
  },

  async *batches(turn): AsyncIterable<Batch> {
    let { position } = turn;
    const { url } = position;
    const cursors = new Set<string | undefined>();
    for (let isStored = true; ; isStored = false) {
      const listing = await fetchListing(turn, position).catch((error: unknown) => {
        const mayBeStale = isStored && (position.cursor ?? position.updatedSince) !== undefined;
        if (mayBeStale && error instanceof StatusError && REJECTED.has(error.status)) return undefined;
        throw error;
      });
      // A cursor can expire, and not every registry knows `updated_since`. A whole pass needs neither.
      if (!listing) {
        position = { url };
        continue;
      }
      const { origin, rows, cursor, askedAt } = listing;
      const { passStartedAt = askedAt, updatedSince } = position;
      const batch = { origin, rows, at: { ...position, passStartedAt }, isLast: false };
      if (cursor === undefined) {
        // Rows come by name, so only a pass that reached the end has seen every change made before it began.
        // GitHub does not say what it makes of `updated_since`, and its list is short.
        const next = turn.source.key === 'github-registry' ? { url } : { url, updatedSince: passStartedAt };
        return yield { ...batch, next, isLast: true };
      }
      if (cursors.add(position.cursor).has(cursor))
        return yield {
          ...batch,
          next: { url, updatedSince },
          problem: 'its cursor leads back to an earlier page',
        };
      position = { url, cursor, passStartedAt, updatedSince };
      yield { ...batch, next: position };
    }
  },
};

async function fetchListing(
  { source, room, get }: Turn,
  { cursor, after, updatedSince }: Position,
): Promise<Listing> {
  const url = new URL(source.url);
  url.searchParams.set('limit', String(after === undefined ? Math.min(PAGE_SIZE, room()) : PAGE_SIZE));
  url.searchParams.set('include_deleted', 'true');
  if (updatedSince !== undefined) url.searchParams.set('updated_since', updatedSince);
  if (cursor !== undefined) url.searchParams.set('cursor', cursor);
  const now = Date.now();
  const { text, headers } = await get({ url, accept: 'application/json', maxBytes: MAX_PAGE_BYTES });
  const document = parsed(text);
  const rows = registryRowsOf(document);
  if (!rows) throw new FetchError('its answer is not a list of servers');
  const metadata = fieldsOf(fieldsOf(document).metadata);
  const next = metadata.nextCursor ?? metadata.next_cursor;
  // Its clock stamps the changes. Were ours ahead of it, the next pass would miss some.
  const askedAt = new Date(Math.min(now, Date.parse(String(headers.date)) || now)).toISOString();
  const isCursor = typeof next === 'number' || (typeof next === 'string' && next !== '');
  return { origin: source.url.href, rows, cursor: isCursor ? String(next) : undefined, askedAt };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new FetchError('its answer is not JSON');
  }
}
