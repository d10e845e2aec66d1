import type pg from 'pg';
import { DamageError } from '../../../core/audit/damage.js';
import { type CallDetails, isCallId } from '../../../core/audit/leaf.js';
import type { Damage } from '../../../core/model/audit.js';
import { IS_LISTED } from '../reading/stored-events.js';
import { indexedCall, type IndexedLeaf } from '../sealing/call-index.js';
import type { Queryable } from '../transaction.js';
import { type IndexRow, indexRowsOf } from './index-rows.js';

// A search must find each call by what its events say, and find no call that the log lacks.

/** Reading every row of a large table takes longer than an ordinary query may. */
const FULL_SCAN = { query_timeout: 600_000 } as Partial<pg.QueryConfig>;

const STRAY = `
  SELECT id FROM calls LEFT JOIN audit_events ON position = events[cardinality(events)]
  WHERE leaf IS NULL OR ${IS_LISTED} OR strpos(leaf, '"call":"' || id || '"') = 0 LIMIT 1`;

const NAMES = ['actor', 'session', 'method', 'server', 'tool', 'decision', 'outcome'] as const;

/** An event of a call, whose leaf and details have passed their own checks. */
export interface CallStep extends IndexedLeaf {
  readonly position: number;
  readonly details: string | null;
}

export interface IndexFindings {
  /** The calls whose row agrees with their last event. */
  readonly matched: number;
  /** The first. */
  readonly damage?: Damage;
}

export async function compareWithIndex(db: Queryable, steps: readonly CallStep[]): Promise<IndexFindings> {
  const rows = await indexRowsOf(db, steps);
  let matched = 0;
  for (const step of steps) {
    const { call, position } = step;
    const row = rows.get(call);
    const fault = faultOf(row, step);
    if (fault !== undefined) {
      const message = `The search index ${fault} event ${position}${isCallId(call) ? ` of the call ${call}` : ''}.`;
      return { matched, damage: { kind: 'index', position, through: position, message } };
    }
    if (row?.events?.at(-1) === position) matched++;
  }
  return { matched };
}

/** `matched` is the sum over the whole log. */
export async function checkNoStrayCalls(db: Queryable, matched: number): Promise<void> {
  const counted = await db.query<{ count: string }>({ ...FULL_SCAN, text: 'SELECT count(*) FROM calls' });
  if (Number(counted.rows[0]?.count) === matched) return;
  const { rows } = await db.query<{ id: string }>({ ...FULL_SCAN, text: STRAY });
  const call = rows[0] ? `the call ${rows[0].id}` : 'a call';
  throw new DamageError('index', null, `The search index lists ${call}, which no event bears out.`);
}

function faultOf(row: IndexRow | undefined, step: CallStep): string | undefined {
  const { position } = step;
  const events = row?.events ?? [];
  const at = events.lastIndexOf(position);
  if (!row || at === -1) return 'hides';
  if (events.some((other, index) => index < at && (other ?? Infinity) >= position)) return 'misplaces';
  if (at < events.length - 1) return undefined;
  try {
    return agrees(row, step) ? undefined : 'disagrees with';
  } catch {
    // Only a rewritten event lacks the members of a call.
    return 'cannot be compared with';
  }
}

function agrees(row: IndexRow, step: CallStep): boolean {
  const expected = indexedCall(step, JSON.parse(step.details ?? '') as CallDetails, []);
  return (
    row.time === Date.parse(expected.time) &&
    NAMES.every((name) => row[name] === expected[name]) &&
    row.rules?.length === expected.rules.length &&
    row.rules.every((rule, index) => rule === expected.rules[index])
  );
}
