import type pg from 'pg';
import type { Replica } from './roster.js';

const MAX_REMEMBERED = 100_000;

const CLAIM = `
  WITH home AS (
    INSERT INTO homes AS h VALUES ($1, $2)
    ON CONFLICT (id) DO UPDATE SET replica_id = CASE WHEN h.replica_id = $3 THEN $2 ELSE h.replica_id END
    RETURNING replica_id
  )
  SELECT id, url FROM replicas JOIN home ON id = replica_id`;

/**
 * The only writer of the `homes` table. A user, or a shared server, lives on the first replica that needs it,
 * and stays there, since a process cannot move.
 */
export class Homes {
  readonly own = new Set<string>();
  private readonly elsewhere = new Map<string, Replica>();
  private readonly claiming = new Map<string, Promise<Replica | undefined>>();
  private releasing: Promise<void> | undefined;

  constructor(
    private readonly pool: pg.Pool,
    private readonly self: Replica,
    /** Another replica has taken over what lived here. */
    private readonly onLost: (id: string) => void,
  ) {}

  /** Undefined where it lives here. */
  async find(id: string): Promise<Replica | undefined> {
    return this.own.has(id) ? undefined : (this.elsewhere.get(id) ?? this.claim(id));
  }

  /** Takes it if nobody has it, or if the one who has it is `gone`. Undefined where it then lives here. */
  claim(id: string, gone?: Replica): Promise<Replica | undefined> {
    const key = `${id} ${gone?.id}`;
    const claim = this.claiming.get(key) ?? this.write(id, gone).finally(() => this.claiming.delete(key));
    this.claiming.set(key, claim);
    return claim;
  }

  /** If this fails, they are still ours in the table, and the next claim finds that. */
  release(ids: readonly string[]): void {
    for (const id of ids) this.own.delete(id);
    const deleted = this.pool.query('DELETE FROM homes WHERE id = ANY ($1) AND replica_id = $2', [
      ids,
      this.self.id,
    ]);
    this.releasing = Promise.allSettled([this.releasing, deleted]).then(() => undefined);
  }

  async reload(): Promise<void> {
    const held = [...this.own];
    const { rows } = await this.pool.query<{ id: string; own: boolean }>(
      'SELECT id, replica_id = $2 AS own FROM homes WHERE id = ANY ($1)',
      [held, this.self.id],
    );
    this.elsewhere.clear();
    const kept = new Set(rows.filter(({ own }) => own).map(({ id }) => id));
    for (const id of held) if (!kept.has(id) && this.own.delete(id)) this.onLost(id);
  }

  private async write(id: string, gone: Replica | undefined): Promise<Replica | undefined> {
    // A claim that overtook a release would be deleted by it.
    await this.releasing;
    const [home] = (await this.pool.query<Replica>(CLAIM, [id, this.self.id, gone?.id])).rows;
    // Its holder started after this query did.
    if (!home) return this.write(id, undefined);
    if (this.elsewhere.size >= MAX_REMEMBERED) this.elsewhere.clear();
    if (home.id !== this.self.id) return this.elsewhere.set(id, home).get(id);
    this.elsewhere.delete(id);
    this.own.add(id);
    return undefined;
  }
}
