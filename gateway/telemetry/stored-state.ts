import type pg from 'pg';
import { withDeadline } from '../../core/async/deadline.js';

const DEADLINE_MS = 2000;

/** What only the database knows. It is the same from every replica. */
export interface StoredState {
  readonly sealingLagSeconds: number;
  readonly events: number;
  readonly signed: number;
  readonly cursors: Readonly<Record<string, number>> | null;
  readonly approvals: number;
  readonly alerts: number;
  readonly deliveries: number;
  readonly scoresDue: number;
  readonly testsDue: number;
}

const READ = `
  SELECT
    coalesce((
      SELECT greatest(extract(epoch FROM now() - substring(left(leaves, 200) FROM '"time":"([^"]+)"')::timestamptz), 0)
      FROM audit_pending ORDER BY id LIMIT 1
    ), 0)::float8 AS "sealingLagSeconds",
    (SELECT coalesce(max(position) + 1, 0) FROM audit_events)::float8 AS events,
    (SELECT coalesce(max(size), 0) FROM audit_checkpoints)::float8 AS signed,
    (SELECT json_object_agg(name, position) FROM audit_cursors) AS cursors,
    (SELECT count(*) FROM approvals WHERE status = 'pending' AND expires_at > now())::int AS approvals,
    (SELECT count(*) FROM alerts JOIN servers ON servers.id = server_id WHERE status = 'open' AND active)::int AS alerts,
    (SELECT count(*) FROM deliveries)::int AS deliveries,
    (SELECT count(*) FROM scans WHERE score_due_at <= now())::int AS "scoresDue",
    (SELECT count(*) FROM scans WHERE test_due_at <= now())::int AS "testsDue"`;

/** Gives undefined while the database does not answer. However many ask, one query is under way. */
export function storedStateReader(pool: pg.Pool): () => Promise<StoredState | undefined> {
  let reading: Promise<pg.QueryResult<StoredState>> | undefined;
  return () => {
    reading ??= pool.query<StoredState>(READ).finally(() => (reading = undefined));
    return withDeadline(reading, DEADLINE_MS, '').then(
      ({ rows }) => rows[0],
      () => undefined,
    );
  };
}
