import type { CallLeaf } from '../../../core/audit/leaf.js';
import type { Queryable } from '../transaction.js';

/** Durations are counted in steps of this ratio, so that the middle of a step is within a tenth of its calls. */
const DURATION_STEP = 1.2;

const ADD = `
  INSERT INTO call_tallies AS t SELECT * FROM json_populate_recordset(NULL::call_tallies, $1)
  ON CONFLICT (kind, hour, server, name) DO UPDATE SET
    calls = t.calls + excluded.calls, denied = t.denied + excluded.denied, errors = t.errors + excluded.errors`;

interface Tally {
  readonly kind: 'user' | 'tool' | 'duration';
  readonly hour: string;
  readonly server: string;
  /** For a duration, the number of its step. A call that was not sent has an empty one. */
  readonly name: string;
  calls: number;
  denied: number;
  errors: number;
}

export interface CallNames {
  readonly actor: string;
  readonly server: string | null;
  readonly tool: string | null;
}

export function durationOfStep(step: number): number {
  return Math.round(DURATION_STEP ** step);
}

/** Adds up the calls that end within one sealing, so that a busy hour costs few rows. */
export class Tallies {
  private readonly tallies = new Map<string, Tally>();

  count(leaf: CallLeaf, { actor, server, tool }: CallNames): void {
    if (leaf.action !== 'call.finished' && leaf.action !== 'call.denied') return;
    const { durationMs } = leaf;
    const step =
      durationMs === undefined ? '' : Math.round(Math.log(Math.max(durationMs, 1)) / Math.log(DURATION_STEP));
    this.add(leaf, 'duration', '', String(step));
    this.add(leaf, 'user', '', actor);
    if (server !== null && tool !== null) this.add(leaf, 'tool', server, tool);
  }

  async save(client: Queryable): Promise<void> {
    if (this.tallies.size > 0) await client.query(ADD, [JSON.stringify([...this.tallies.values()])]);
  }

  private add(
    { began, decision, outcome }: CallLeaf,
    kind: Tally['kind'],
    server: string,
    name: string,
  ): void {
    const hour = began.slice(0, 'YYYY-MM-DDTHH'.length);
    const key = `${kind} ${hour} ${server} ${name}`;
    let tally = this.tallies.get(key);
    if (!tally) {
      tally = { kind, hour: `${hour}:00Z`, server, name, calls: 0, denied: 0, errors: 0 };
      this.tallies.set(key, tally);
    }
    tally.calls++;
    if (decision === 'denied') tally.denied++;
    if (outcome === 'error') tally.errors++;
  }
}

/** Tallies name people, so they go once the last call of their hour has. */
export async function dropTalliesOfRemovedCalls(db: Queryable): Promise<void> {
  await db.query(`DELETE FROM call_tallies
    WHERE hour + interval '1 hour' <= coalesce((SELECT min(time) FROM calls), 'infinity')`);
}
