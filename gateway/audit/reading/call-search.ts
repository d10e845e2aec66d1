import type pg from 'pg';
import type { CallChanges, CallPage, CallRecord, CallWithResult } from '../../../core/model/calls.js';
import { withoutEscapes } from '../redaction/rewrite-json.js';
import { callIdIn } from '../sealing/call-index.js';
import type { CallPointer, CallRecords } from './call-records.js';
import { type CallFilters, type CallQuery, type ChangesQuery, conditionsOf } from './queries.js';
import { conditionsForRule } from './rule-sets.js';
import { logSize } from './stored-events.js';

/** One request for text decrypts no more than this. Its cursor goes on from there. */
const MAX_EXAMINED_CALLS = 5000;
const MAX_EXAMINED_LENGTH = 64 << 20;
const CALLS_PER_READ = 200;

const POINTER = 'id, to_json(events) AS events';

interface Found extends CallPointer {
  readonly cursor: string;
}

/** Finds calls and decrypts their arguments. Recording that they were read is up to the caller. */
export class CallSearch {
  constructor(
    private readonly pool: pg.Pool,
    private readonly records: CallRecords,
  ) {}

  async page({ limit, cursor, ...filters }: CallQuery): Promise<CallPage> {
    if (filters.text !== undefined) return this.pageByText(filters, limit, cursor);
    const found = await this.find(filters, limit + 1, cursor);
    const calls = await this.records.read(found.slice(0, limit));
    return { calls, nextCursor: found.length > limit ? (found[limit - 1]?.cursor ?? null) : null };
  }

  async byId(id: string): Promise<CallWithResult | undefined> {
    const { rows } = await this.pool.query<CallPointer>(`SELECT ${POINTER} FROM calls WHERE id = $1`, [id]);
    return rows[0] && this.records.readWithResult(rows[0]);
  }

  /** The calls whose latest event lies at or after `from`. With no `from`, only where the log ends. */
  async changes({ from, ...filters }: ChangesQuery): Promise<CallChanges> {
    const size = await logSize(this.pool);
    if (from === undefined || from >= size) return { calls: [], next: size, more: false };
    const next = Math.min(size, from + CALLS_PER_READ);
    const events = await this.pool.query<{ leaf: string | null }>(
      'SELECT leaf FROM audit_events WHERE position >= $1 AND position < $2',
      [from, next],
    );
    const { sql, values } = conditionsOf(filters)
      .add(
        'id = ANY (?)',
        events.rows.flatMap(({ leaf }) => callIdIn(leaf) ?? []),
      )
      .add('events[cardinality(events)] < ?', next);
    const { rows } = await this.pool.query<CallPointer>(
      `SELECT ${POINTER} FROM calls WHERE ${sql} ORDER BY calls.events[cardinality(events)]`,
      values,
    );
    const calls = (await this.records.read(rows)).filter((call) => holdsText(call, filters.text));
    return { calls, next, more: next < size };
  }

  /** There is no index of plaintext, so this decrypts the calls that the other filters leave. */
  private async pageByText(
    filters: CallFilters,
    limit: number,
    start: string | undefined,
  ): Promise<CallPage> {
    const calls: CallRecord[] = [];
    let [cursor, examined, length] = [start, 0, 0];
    while (examined < MAX_EXAMINED_CALLS && length < MAX_EXAMINED_LENGTH) {
      const found = await this.find(filters, CALLS_PER_READ, cursor);
      const records = new Map((await this.records.read(found)).map((call) => [call.id, call]));
      for (const { id, cursor: after } of found) {
        const call = records.get(id);
        if (call && holdsText(call, filters.text)) {
          if (calls.length === limit) return { calls, examined, nextCursor: cursor ?? null };
          calls.push(call);
        }
        [cursor, examined, length] = [after, examined + 1, length + (call?.argumentsText?.length ?? 0)];
      }
      if (found.length < CALLS_PER_READ) return { calls, examined, nextCursor: null };
    }
    return { calls, examined, nextCursor: cursor ?? null };
  }

  /** Newest first. Calls of the same millisecond are ordered by their first event. */
  private async find(filters: CallFilters, limit: number, cursor: string | undefined): Promise<Found[]> {
    const [ms, first] = cursor?.split('-') ?? [];
    const time = ms === undefined ? undefined : new Date(Number(ms));
    const { sql, values } = conditionsOf(filters).add(
      'time <= ? AND (time < ? OR events[1] < ?)',
      time,
      time,
      first,
    );
    const newest = `ORDER BY time DESC, events[1] DESC LIMIT ${limit}`;
    const parts = (await conditionsForRule(this.pool, filters.rule)).map(
      (condition) => `(SELECT id, events, time FROM calls WHERE ${sql} AND ${condition} ${newest})`,
    );
    const { rows } = await this.pool.query<CallPointer & { time: Date }>(
      `SELECT ${POINTER}, time FROM (${parts.join(' UNION ALL ')}) AS parts ${newest}`,
      values,
    );
    return rows.map((row) => ({ ...row, cursor: `${row.time.getTime()}-${row.events[0]}` }));
  }
}

/** Ignores case, and finds the text whether or not the client wrote it with escapes. */
function holdsText({ argumentsText }: CallRecord, text: string | undefined): boolean {
  if (text === undefined) return true;
  const holds = (args: string): boolean => args.toLowerCase().includes(text.toLowerCase());
  return argumentsText !== null && (holds(argumentsText) || holds(withoutEscapes(argumentsText)));
}
