import type pg from 'pg';
import { DamageError } from '../../../core/audit/damage.js';
import { type CallDetails, type CallLeaf, parsePart } from '../../../core/audit/leaf.js';
import { IS_LISTED } from '../reading/stored-events.js';
import { callIdIn, indexedCall } from '../sealing/call-index.js';
import type { Queryable } from '../transaction.js';

/** Reading every row of a large table takes longer than an ordinary query may. */
const FULL_SCAN = { query_timeout: 600_000 } as Partial<pg.QueryConfig>;

/** PostgreSQL writes this array as `JSON.stringify` does, so a row is compared as one string. */
const ROWS = `
  SELECT id, to_json(events) AS events,
    array_to_json(ARRAY[
      to_char(time AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
      actor, session, method, server, tool, decision, outcome
    ] || rules)::text AS columns
  FROM calls WHERE id = ANY ($1::uuid[])`;

const STRAY = `
  SELECT id FROM calls LEFT JOIN audit_events ON position = events[cardinality(events)]
  WHERE leaf IS NULL OR ${IS_LISTED} OR strpos(leaf, '"call":"' || id || '"') = 0 LIMIT 1`;

interface IndexRow {
  readonly id: string;
  readonly events: readonly number[];
  readonly columns: string;
}

export type IndexRows = ReadonlyMap<string, IndexRow>;

/** Checks that a search finds each call by what its events say, and finds no call that the log lacks. */
export class IndexCheck {
  private matched = 0;

  constructor(private readonly db: Queryable) {}

  async rowsFor(events: readonly { leaf: string | null }[]): Promise<IndexRows> {
    const ids = new Set(events.map(({ leaf }) => callIdIn(leaf)));
    ids.delete(undefined);
    const { rows } = await this.db.query<IndexRow>(ROWS, [`{${[...ids].join()}}`]);
    return new Map(rows.map((row) => [row.id, row]));
  }

  /** Takes a step of a call whose leaf and details have passed their own checks. */
  check(leaf: CallLeaf, details: string | null, rows: IndexRows): void {
    const { call, position } = leaf;
    const damaged = (finding: string): DamageError =>
      new DamageError(
        'index',
        position,
        `The search index ${finding} event ${position} of the call ${call}.`,
      );

    const row = rows.get(call);
    const at = row?.events.indexOf(position) ?? -1;
    if (!row || at === -1) throw damaged('hides');
    if (row.events.some((other, index) => index < at && other > position)) throw damaged('misplaces');
    if (at < row.events.length - 1) return;

    const names = parsePart<CallDetails>(details);
    if (!names) throw damaged('cannot be compared with');
    const { time, actor, session, method, server, tool, decision, outcome, rules } = indexedCall(
      leaf,
      names,
      [],
    );
    const expected = [time, actor, session, method, server, tool, decision, outcome, ...rules];
    if (row.columns !== JSON.stringify(expected)) throw damaged('disagrees with');
    this.matched++;
  }

  async finish(): Promise<void> {
    const counted = await this.db.query<{ count: string }>({
      ...FULL_SCAN,
      text: 'SELECT count(*) FROM calls',
    });
    if (Number(counted.rows[0]?.count) === this.matched) return;
    const { rows } = await this.db.query<{ id: string }>({ ...FULL_SCAN, text: STRAY });
    const call = rows[0] ? `the call ${rows[0].id}` : 'a call';
    throw new DamageError('index', null, `The search index lists ${call}, which no event bears out.`);
  }
}
