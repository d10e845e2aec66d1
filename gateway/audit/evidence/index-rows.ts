import { isCallId } from '../../../core/audit/leaf.js';
import { type BinaryRow, selectBinary } from '../../../core/db/binary-rows.js';
import type { IndexedLeaf } from '../sealing/call-index.js';
import type { Queryable } from '../transaction.js';

const ROWS = `
  SELECT id::text, time, actor, session, method, server, tool, decision, outcome, rules, events FROM calls`;
/** So many of a page's last steps tell when its newest call began. */
const LAST_STEPS = 100;
const USUAL_STEPS_PER_CALL = 2;

type TextColumn = 'id' | 'actor' | 'session' | 'method' | 'server' | 'tool' | 'decision' | 'outcome';

/** A row of `calls`, which may have been altered in any way. */
export interface IndexRow extends Readonly<Record<TextColumn, string | null>> {
  readonly time: number | null;
  readonly rules: readonly (string | null)[] | null;
  readonly events: readonly (number | null)[] | null;
}

/**
 * The rows of these steps' calls, and perhaps of others, by id. Ids are random, so looking one up takes several
 * times as long as reading the next row in time. The time around the steps is read first, and the rest looked up.
 */
export async function indexRowsOf(
  db: Queryable,
  steps: readonly IndexedLeaf[],
): Promise<Map<string | null, IndexRow>> {
  const rows = new Map<string | null, IndexRow>();
  const read = async (condition: string): Promise<void> => {
    for (const row of await selectBinary(db, `${ROWS} WHERE ${condition}`, readRow)) rows.set(row.id, row);
  };
  // A leaf that was rewritten with its hash may hold anything. Only numbers and UUIDs go into the statements.
  const newestMs = Math.max(0, ...steps.slice(-LAST_STEPS).map(({ began }) => millisecondsOf(began)));
  const count = Math.ceil(steps.length / USUAL_STEPS_PER_CALL);
  await read(`time <= to_timestamp(${newestMs / 1000}) ORDER BY time DESC LIMIT ${count}`);
  const others = steps.map(({ call }) => call).filter((id) => !rows.has(id) && isCallId(id));
  // The subquery keeps the planner from weighing each id.
  if (others.length > 0) await read(`id = ANY ((SELECT '{${others.join()}}'::uuid[])::uuid[])`);
  return rows;
}

function millisecondsOf(time: unknown): number {
  return (typeof time === 'string' && Date.parse(time)) || 0;
}

function readRow(row: BinaryRow): IndexRow {
  return {
    id: row.text(),
    time: row.timestamp(),
    actor: row.text(),
    session: row.text(),
    method: row.text(),
    server: row.text(),
    tool: row.text(),
    decision: row.text(),
    outcome: row.text(),
    rules: row.list((item) => item.text()),
    events: row.list((item) => item.bigint()),
  };
}
