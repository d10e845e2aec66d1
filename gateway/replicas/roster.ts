import type pg from 'pg';
import { CHANNEL } from './link.js';

/** A replica that has not shown itself for this long is taken for dead. It shows itself every second. */
export const SILENT_SECONDS = 5;

const LOCK_CLASS = 7270;
const IS_SILENT = `seen_at < now() - interval '${SILENT_SECONDS} s'`;

/** The lock ends with the connection, so a replica that was killed is known to be gone at once. */
const HOLD_LOCK = `SELECT pg_advisory_lock_shared(${LOCK_CLASS}, hashtext($1))`;
const IS_GONE = `
  SELECT ${IS_SILENT} OR pg_try_advisory_xact_lock(${LOCK_CLASS}, hashtext(id::text)) AS gone
  FROM replicas WHERE id = $1`;

/** The table announces only new and deleted rows. A beat so late that the others may have given up on it says so itself. */
const ANNOUNCE_RETURN = `
  SELECT pg_notify('${CHANNEL}', current_setting('application_name') || E'\\nreplicas')
  FROM replicas WHERE id = $1 AND seen_at < now() - interval '${SILENT_SECONDS / 2} s'`;

const BEAT = `
  WITH own AS (
    INSERT INTO replicas (id, url) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen_at = now()
    RETURNING started_at, (${ANNOUNCE_RETURN})
  ), forgotten AS (
    DELETE FROM replicas WHERE id <> $1 AND seen_at < now() - interval '1 hour'
  )
  SELECT id, url, (replicas.started_at, id) < (own.started_at, $1) AS "isOlder"
  FROM replicas, own WHERE id <> $1 AND NOT ${IS_SILENT}`;

export interface Replica {
  readonly id: string;
  readonly url: string;
}

/** The only writer of the `replicas` table: who else is running, and where. */
export class Roster {
  /** The others that are alive, as last seen. */
  peers: readonly (Replica & { readonly isOlder: boolean })[] = [];
  private hasLeft = false;

  constructor(
    private readonly pool: pg.Pool,
    readonly self: Replica,
  ) {}

  async join(link: pg.Client): Promise<void> {
    await link.query(HOLD_LOCK, [this.self.id]);
    await this.beat(link);
  }

  async beat(db: pg.Client): Promise<void> {
    if (this.hasLeft) await db.query('');
    else this.peers = (await db.query<Roster['peers'][number]>(BEAT, [this.self.id, this.self.url])).rows;
  }

  async isGone({ id }: Replica): Promise<boolean> {
    return (await this.pool.query<{ gone: boolean }>(IS_GONE, [id])).rows[0]?.gone ?? true;
  }

  /** Its homes go with it. */
  async leave(): Promise<void> {
    this.hasLeft = true;
    await this.pool.query('DELETE FROM replicas WHERE id = $1', [this.self.id]);
  }
}
