import { type Leaf, parsePart } from '../../../core/audit/leaf.js';
import type { Range } from '../../../core/audit/merkle.js';
import type { EventRecord } from '../../../core/model/audit.js';
import type { EventDetails } from '../event-log.js';
import type { Queryable } from '../transaction.js';

/** Any event but a step of a call. The partial indexes on `audit_events` have this very condition. */
export const IS_LISTED = `leaf NOT LIKE '%"action":"call.%'`;

export const EVENT_COLUMNS = `position::float8 AS position, encode(hash, 'hex') AS hash, leaf, details`;

export interface StoredEvent {
  readonly position: number;
  readonly hash: string;
  readonly leaf: string | null;
  readonly details: string | null;
  readonly payload?: Buffer | null;
}

export interface PageLimits {
  readonly events: number;
  /** The first event is read whatever its size. */
  readonly bytes: number;
  readonly payloads: boolean;
}

/** The first events of a range, in order. */
export async function readEvents(
  db: Queryable,
  [from, to]: Range,
  limits: PageLimits,
): Promise<StoredEvent[]> {
  const payload = limits.payloads ? 'payload' : 'NULL::bytea';
  const { rows } = await db.query<StoredEvent>(
    `SELECT ${EVENT_COLUMNS}, ${payload} AS payload FROM (
       SELECT *, sum(size) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) - size AS earlier
       FROM audit_events,
         coalesce(octet_length(leaf) + octet_length(details), 0) AS text_size,
         coalesce(text_size + octet_length(${payload}), text_size) AS size
       WHERE position >= $1 AND position < $2 ORDER BY position LIMIT $3
     ) AS page WHERE earlier < $4 ORDER BY page.position`,
    [from, to, limits.events, limits.bytes],
  );
  return rows;
}

export async function logSize(db: Queryable): Promise<number> {
  const { rows } = await db.query<{ size: number | null }>(
    'SELECT (max(position) + 1)::float8 AS size FROM audit_events',
  );
  return rows[0]?.size ?? 0;
}

/** Undefined for an event that retention has removed. A call's own fields become its `details`. */
export function eventRecordOf(event: StoredEvent): EventRecord | undefined {
  const leaf = parsePart<Leaf>(event.leaf);
  if (!leaf) return undefined;
  const {
    v: _v,
    position,
    time,
    action,
    call,
    actor,
    server,
    details: _d,
    payload: _p,
    stored: _s,
    ...fields
  } = leaf;
  const {
    salt: _salt,
    actor: actorName,
    server: serverName,
    data,
    ...names
  } = parsePart<Partial<EventDetails> & { salt?: string }>(event.details) ?? {};
  return {
    position,
    time,
    action,
    actor: actorName ?? null,
    actorId: actor ?? null,
    server: serverName ?? null,
    serverId: server ?? null,
    callId: call ?? null,
    details: { ...names, ...data, ...fields },
  };
}
