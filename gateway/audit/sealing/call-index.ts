import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CallDetails, type CallLeaf, parsePart } from '../../../core/audit/leaf.js';
import type { Decision, Outcome } from '../../../core/model/calls.js';
import { shorten, storable } from '../../../core/text/printable.js';
import { MAX_NAME_LENGTH } from '../redaction/excerpt.js';
import type { Queryable } from '../transaction.js';
import { Tallies } from './tallies.js';

/** Calls that are under way get their turn in between. */
const CALLS_PER_TURN = 100;
const CALL_ID = /"action":"call\.[a-z]+","call":"([\da-f-]{36})"/;

/** What a row of `calls` takes from a leaf. */
export type IndexedLeaf = Pick<CallLeaf, 'call' | 'began' | 'decision' | 'outcome'>;

/** A row of `calls`. */
export interface IndexedCall {
  readonly id: string;
  readonly time: string;
  readonly actor: string;
  readonly session: string | null;
  readonly method: string;
  readonly server: string | null;
  readonly tool: string | null;
  readonly decision: Decision;
  readonly outcome: Outcome | null;
  readonly rules: readonly string[];
  readonly events: readonly number[];
}

const UPSERT = `
  INSERT INTO calls SELECT * FROM json_populate_recordset(NULL::calls, $1)
  ON CONFLICT (id) DO UPDATE SET
    time = excluded.time, actor = excluded.actor, session = excluded.session, method = excluded.method,
    server = excluded.server, tool = excluded.tool, decision = excluded.decision, outcome = excluded.outcome,
    rules = excluded.rules, events = calls.events || excluded.events`;

/** A name as the index holds it, and so as a search must give it. */
export function indexable(name: string): string {
  return storable(shorten(name, MAX_NAME_LENGTH));
}

export function callIdIn(leaf: string | null): string | undefined {
  return CALL_ID.exec(leaf ?? '')?.[1];
}

/** An allowed call with no outcome is still running, or the gateway died while it was. */
export function outcomeOf({ decision, outcome }: IndexedLeaf): Outcome | null {
  return outcome ?? (decision === 'allowed' ? 'unknown' : null);
}

/** The row that a call's latest event makes. Sealing writes it, and verification expects it. */
export function indexedCall(leaf: IndexedLeaf, details: CallDetails, events: readonly number[]): IndexedCall {
  const optional = (name: string | undefined): string | null => (name === undefined ? null : indexable(name));
  return {
    id: leaf.call,
    time: leaf.began,
    actor: indexable(details.actor),
    session: optional(details.session),
    method: indexable(details.method),
    server: optional(details.server),
    tool: optional(details.tool),
    decision: leaf.decision,
    outcome: outcomeOf(leaf),
    rules: details.rules.map(indexable),
    events,
  };
}

/** Most calls end within one sealing, and so are indexed once, in their final state. */
export async function indexCalls(
  client: Queryable,
  firstPosition: number,
  leaves: readonly string[],
  details: readonly string[],
): Promise<void> {
  const positionsOf = new Map<string, number[]>();
  for (const [offset, leaf] of leaves.entries()) {
    const id = callIdIn(leaf);
    if (id !== undefined) positionsOf.set(id, [...(positionsOf.get(id) ?? []), firstPosition + offset]);
  }
  const tallies = new Tallies();
  const rows: string[] = [];
  for (const positions of positionsOf.values()) {
    const latest = (positions.at(-1) ?? 0) - firstPosition;
    const leaf = parsePart<CallLeaf>(leaves[latest] ?? null);
    const names = parsePart<CallDetails>(details[latest] ?? null);
    if (!leaf || !names) continue;
    const row = indexedCall(leaf, names, positions);
    tallies.count(leaf, row);
    if (rows.push(JSON.stringify(row)) % CALLS_PER_TURN === 0) await nextTurn();
  }
  if (rows.length > 0) await client.query(UPSERT, [`[${rows.join(',')}]`]);
  await tallies.save(client);
}
