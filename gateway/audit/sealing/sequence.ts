import type { Queryable } from '../transaction.js';
import { indexCalls } from './call-index.js';

/** Bounds what one sealing holds in memory, and how long it holds the lock. */
const BATCH_BYTES = 1 << 20;

const OLDEST_PENDING = `
  SELECT id::float8, leaves, details FROM (
    SELECT *, sum(bytes) OVER (ORDER BY id) - bytes AS earlier FROM audit_pending ORDER BY id LIMIT 1000
  ) AS oldest WHERE earlier < ${BATCH_BYTES} ORDER BY id`;

/** A position that a checkpoint covers is never given out again, even if its event has been dropped. */
const NEXT_POSITION = `
  SELECT greatest(
    0, (SELECT max(position) + 1 FROM audit_events), (SELECT max(size) FROM audit_checkpoints)
  )::float8 AS position`;

/**
 * Payloads never leave the database. A leaf gains its position here, so that a moved event names itself.
 * Its opening brace goes with the separator, since `substr` would count every character.
 */
const MOVE = `
  WITH moved AS (DELETE FROM audit_pending WHERE id = ANY ($1) RETURNING *)
  INSERT INTO audit_events (position, hash, leaf, details, payload)
  SELECT position, sha256('\\x00' || convert_to(leaf, 'UTF8')), leaf, details, payload FROM (
    SELECT start + n - 1 AS position, event.details, event.payload,
      '{"v":1,"position":' || (start + n - 1)::text || ',' || event.members AS leaf
    FROM moved JOIN unnest($1::bigint[], $2::bigint[]) AS batch(id, start) USING (id),
      unnest((string_to_array(E'\\n' || leaves, E'\\n{'))[2:], string_to_array(moved.details, E'\\n'), payloads)
        WITH ORDINALITY AS event(members, details, payload, n)
    OFFSET 0
  ) AS numbered`;

export interface Sequenced {
  /** How many events the log now holds. */
  readonly size: number;
  readonly lastPendingId: number;
}

/** Moves the oldest pending events into the log, and indexes the calls among them. The caller holds the lock. */
export async function sequencePending(client: Queryable): Promise<Sequenced | undefined> {
  const { rows } = await client.query<{ id: number; leaves: string; details: string }>(OLDEST_PENDING);
  const last = rows.at(-1);
  if (!last) return undefined;
  const first = (await client.query<{ position: number }>(NEXT_POSITION)).rows[0]?.position ?? 0;

  const leaves: string[] = [];
  const details: string[] = [];
  const starts: number[] = [];
  for (const row of rows) {
    starts.push(first + leaves.length);
    leaves.push(...row.leaves.split('\n'));
    details.push(...row.details.split('\n'));
  }
  await client.query(MOVE, [rows.map(({ id }) => id), starts]);
  await indexCalls(client, first, leaves, details);
  return { size: first + leaves.length, lastPendingId: last.id };
}
