import type { CallCount } from '../../../core/model/calls.js';
import { InputError } from '../../../core/model/errors.js';
import type { Queryable } from '../transaction.js';
import { conditionsOf, type CountsQuery } from './queries.js';

const INTERVAL_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const DEFAULT_INTERVALS = 24;
const MAX_INTERVALS = 2000;

/** Oldest first, in intervals of UTC, with the empty ones too. */
export async function countCalls(db: Queryable, { interval, ...filters }: CountsQuery): Promise<CallCount[]> {
  const step = INTERVAL_MS[interval];
  const last = Math.floor((filters.until ? filters.until.getTime() - 1 : Date.now()) / step);
  const since = filters.since ?? new Date((last + 1 - DEFAULT_INTERVALS) * step);
  const first = Math.floor(since.getTime() / step);
  if (last - first >= MAX_INTERVALS) {
    throw new InputError(
      `That is more than ${MAX_INTERVALS} intervals; choose a longer interval or a shorter span.`,
    );
  }

  const { sql, values } = conditionsOf({ ...filters, since });
  const { rows } = await db.query<Omit<CallCount, 'time'> & { slot: number }>(
    `SELECT floor(date_part('epoch', time) / ${step / 1000}) AS slot,
       count(*) FILTER (WHERE decision = 'allowed')::float8 AS allowed,
       count(*) FILTER (WHERE decision = 'denied')::float8 AS denied,
       count(*) FILTER (WHERE decision = 'pending')::float8 AS pending,
       count(*) FILTER (WHERE outcome = 'error')::float8 AS errors
     FROM calls WHERE ${sql} GROUP BY slot`,
    values,
  );
  const countsIn = new Map(rows.map(({ slot, ...counts }) => [slot, counts]));
  return Array.from({ length: last - first + 1 }, (_, index) => ({
    time: new Date((first + index) * step).toISOString(),
    ...(countsIn.get(first + index) ?? { allowed: 0, denied: 0, pending: 0, errors: 0 }),
  }));
}
