import type pg from 'pg';
import { GroupCommit } from '../../../core/db/group-commit.js';
import type { Caller } from '../../servers/caller.js';

const LIMITS = { batchItems: 1000, batchBytes: 1 << 20, queueItems: 50_000, waitMs: 10_000 };

const WRITE = `
  WITH change AS (SELECT * FROM unnest($1::text[], $2::text[]) AS change(id, terms)),
    ended AS (DELETE FROM mcp_sessions WHERE id IN (SELECT id FROM change WHERE terms IS NULL))
  INSERT INTO mcp_sessions SELECT id, terms, now() FROM change WHERE terms IS NOT NULL
  ON CONFLICT (id) DO UPDATE SET terms = excluded.terms, used_at = now()`;

const SWEEP = `
  WITH open AS (UPDATE mcp_sessions SET used_at = now() WHERE id = ANY ($1))
  DELETE FROM mcp_sessions WHERE used_at < now() - $2 * interval '1 ms' AND id <> ALL ($1)`;

/** All that another process needs to carry a session on. */
export interface SessionTerms extends Pick<Caller, 'facets' | 'client' | 'logLevel'> {
  readonly userId: string;
  readonly base: string;
  readonly serverId: string | undefined;
  readonly revision: string;
}

/** The only writer of `mcp_sessions`. No request waits for a write: a session that was not stored merely ends with its process. */
export class SessionStore {
  private readonly writes: GroupCommit<readonly [id: string, terms: string | null]>;

  constructor(private readonly pool: pg.Pool) {
    this.writes = new GroupCommit(async (changes) => {
      const latest = new Map(changes);
      await pool.query(WRITE, [[...latest.keys()], [...latest.values()]]);
    }, LIMITS);
  }

  /** With no terms, it is forgotten. */
  save(id: string, terms: SessionTerms | undefined): void {
    this.writes.add([id, terms ? JSON.stringify(terms) : null]).catch(() => undefined);
  }

  async find(id: string): Promise<SessionTerms | undefined> {
    await this.drained();
    const [row] = (
      await this.pool.query<{ terms: string }>('SELECT terms FROM mcp_sessions WHERE id = $1', [id])
    ).rows;
    return row && (JSON.parse(row.terms) as SessionTerms);
  }

  /** Keeps the open ones, and forgets those that no process has held for `ageMs`. */
  sweep(open: readonly string[], ageMs: number): void {
    this.pool.query(SWEEP, [open, ageMs]).catch(() => undefined);
  }

  drained(): Promise<void> {
    return this.writes.drained();
  }
}
