import { type Erasure, parsePart } from '../../../core/audit/leaf.js';
import { IS_LISTED } from '../reading/stored-events.js';
import type { Queryable } from '../transaction.js';

/** One unchanging view of the log, while calls, sealing and retention go on. */
export const BEGIN_SNAPSHOT = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL idle_in_transaction_session_timeout = '5min';
  SET LOCAL jit = off`;

/** The furthest erasure of each kind. */
export async function erasuresIn(db: Queryable): Promise<Erasure[]> {
  const { rows } = await db.query<{ leaf: string }>(`
    SELECT DISTINCT ON (leaf::json ->> 'erased', leaf::json ->> 'person') leaf FROM audit_events
    WHERE ${IS_LISTED} AND leaf::json ->> 'action' = 'audit.erased'
    ORDER BY leaf::json ->> 'erased', leaf::json ->> 'person', leaf::jsonb -> 'before' DESC`);
  return rows
    .flatMap(({ leaf }) => parsePart<Erasure>(leaf) ?? [])
    .map(({ erased, before, person }) => ({ erased, before, person }));
}

/** The stored checkpoints that end with one of these events, by size. */
export async function checkpointsOver(
  db: Queryable,
  events: readonly { position: number }[],
): Promise<Map<number, string>> {
  const { rows } = await db.query<{ size: number; note: string }>(
    'SELECT size::float8, note FROM audit_checkpoints WHERE size > $1 AND size <= $2::bigint + 1',
    [events[0]?.position ?? 0, events.at(-1)?.position ?? -1],
  );
  return new Map(rows.map(({ size, note }) => [size, note]));
}
