import type { CallSummary, CallTotals, Latency } from '../../../core/model/calls.js';
import { InputError } from '../../../core/model/errors.js';
import { durationOfStep } from '../sealing/tallies.js';
import type { Queryable } from '../transaction.js';
import type { SummaryQuery } from './queries.js';

const HOUR_MS = 3_600_000;
const DEFAULT_INTERVALS = 24;
const MAX_INTERVALS = 1000;

const SUMS = 'sum(calls)::float8 AS calls, sum(denied)::float8 AS denied, sum(errors)::float8 AS errors';
const OF_KIND = 'call_tallies WHERE hour >= $1 AND hour < $2 AND kind';
const BUSIEST = 'ORDER BY calls DESC, 1, 2 LIMIT 10';

const DURATIONS = `
  SELECT floor(date_part('epoch', hour - $1) / 3600 / $3) AS slot, nullif(name, '')::int AS step, ${SUMS}
  FROM ${OF_KIND} = 'duration' GROUP BY 1, 2 ORDER BY 2`;
const TOOLS = `SELECT server, name AS tool, ${SUMS} FROM ${OF_KIND} = 'tool' GROUP BY 1, 2 ${BUSIEST}`;
const USERS = `SELECT name AS user, ${SUMS} FROM ${OF_KIND} = 'user' GROUP BY 1 ${BUSIEST}`;

interface Durations extends CallTotals {
  readonly slot: number;
  readonly step: number | null;
}

/** Reads the hourly tallies alone, so it takes as long over a million calls as over a thousand. */
export async function summarizeCalls(
  db: Queryable,
  { since, until, hours }: SummaryQuery,
): Promise<CallSummary> {
  const width = hours * HOUR_MS;
  const end = Math.ceil((until?.getTime() ?? Date.now() + 1) / HOUR_MS) * HOUR_MS;
  const start = since ? Math.floor(since.getTime() / HOUR_MS) * HOUR_MS : end - DEFAULT_INTERVALS * width;
  const length = Math.max(Math.ceil((end - start) / width), 0);
  if (length > MAX_INTERVALS) {
    throw new InputError(
      `That is more than ${MAX_INTERVALS} intervals; choose more hours or a shorter span.`,
    );
  }

  const span = [new Date(start), new Date(end)];
  const [durations, tools, users] = await Promise.all([
    db.query<Durations>(DURATIONS, [...span, hours]),
    db.query<CallSummary['tools'][number]>(TOOLS, span),
    db.query<CallSummary['users'][number]>(USERS, span),
  ]);
  const slots = Array.from({ length }, (): Durations[] => []);
  for (const row of durations.rows) slots[row.slot]?.push(row);
  return {
    totals: totalsOf(durations.rows),
    intervals: slots.map((rows, slot) => ({
      time: new Date(start + slot * width).toISOString(),
      ...totalsOf(rows),
    })),
    tools: tools.rows,
    users: users.rows,
  };
}

/** `rows` are in order of duration. */
function totalsOf(rows: readonly Durations[]): CallTotals & Latency {
  const sum = (over: readonly Durations[], key: keyof CallTotals): number =>
    over.reduce((total, row) => total + row[key], 0);
  const sent = rows.filter(({ step }) => step !== null);
  const quantile = (share: number): number | null => {
    let left = share * sum(sent, 'calls');
    const reached = sent.find(({ calls }) => (left -= calls) <= 0);
    return reached ? durationOfStep(reached.step ?? 0) : null;
  };
  return {
    calls: sum(rows, 'calls'),
    denied: sum(rows, 'denied'),
    errors: sum(rows, 'errors'),
    p50Ms: quantile(0.5),
    p95Ms: quantile(0.95),
  };
}
