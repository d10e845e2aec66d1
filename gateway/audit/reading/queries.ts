import { z } from 'zod';
import { LISTED_ACTIONS } from '../../../core/model/audit.js';
import { DECISIONS, OUTCOMES } from '../../../core/model/calls.js';
import { indexable } from '../sealing/call-index.js';

const NOT_A_CURSOR = 'expected the nextCursor of an earlier page';

const name = z.string().min(1).transform(indexable).optional();
const time = z.iso
  .datetime({ offset: true, error: 'expected a time such as 2026-12-25T09:00:00Z' })
  .transform((value) => new Date(value))
  .optional();
const limit = z.coerce.number().int().min(1).max(200).default(50);
export const position = z
  .string()
  .regex(/^\d{1,15}$/, 'expected the position of an event')
  .transform(Number);

const indexedFilters = z.strictObject({
  actor: name,
  server: name,
  tool: name,
  method: name,
  session: name,
  rule: name,
  decision: z.enum(DECISIONS).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  since: time,
  until: time,
});

const callFilters = indexedFilters.extend({ text: z.string().min(1).max(1000).optional() });

/** What calls can be picked by. */
export type CallFilters = z.output<typeof callFilters>;

export const callQuerySchema = callFilters.extend({
  limit,
  cursor: z
    .string()
    .regex(/^\d{1,15}-\d{1,15}$/, NOT_A_CURSOR)
    .optional(),
});
export type CallQuery = z.output<typeof callQuerySchema>;

export const ownCallsQuerySchema = callQuerySchema.omit({ actor: true, text: true });
export type OwnCallsQuery = z.output<typeof ownCallsQuerySchema>;

export const changesQuerySchema = callFilters.extend({ from: position.optional() });
export type ChangesQuery = z.output<typeof changesQuerySchema>;

export const countsQuerySchema = indexedFilters.extend({
  interval: z.enum(['minute', 'hour', 'day']).default('hour'),
});
export type CountsQuery = z.output<typeof countsQuerySchema>;

export const summaryQuerySchema = z.strictObject({
  since: time,
  until: time,
  hours: z.coerce.number().int().min(1).max(168).default(1),
});
export type SummaryQuery = z.output<typeof summaryQuerySchema>;

export const eventQuerySchema = z.strictObject({
  action: z.enum(LISTED_ACTIONS).optional(),
  actor: z.string().min(1).optional(),
  server: name,
  call: z.guid('expected the id of a call').toLowerCase().optional(),
  since: time,
  until: time,
  limit,
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, NOT_A_CURSOR)
    .optional(),
});
export type EventQuery = z.output<typeof eventQuerySchema>;

/** A WHERE clause. Only the conditions that are given appear in it, so that the planner picks the right index. */
export class Conditions {
  readonly values: unknown[] = [];
  private readonly clauses: string[] = ['true'];

  /** Each `?` stands for the next value. A condition with an undefined value is left out. */
  add(clause: string, ...values: unknown[]): this {
    if (values.includes(undefined)) return this;
    this.clauses.push(clause.replaceAll('?', () => `$${this.values.push(values.shift())}`));
    return this;
  }

  get sql(): string {
    return this.clauses.join(' AND ');
  }
}

export function conditionsOf(filters: CallFilters): Conditions {
  const conditions = new Conditions()
    .add('rules @> ARRAY[?::text]', filters.rule)
    .add('time >= ?', filters.since)
    .add('time < ?', filters.until);
  for (const column of ['actor', 'server', 'tool', 'method', 'session', 'decision', 'outcome'] as const) {
    conditions.add(`${column} = ?`, filters[column]);
  }
  return conditions;
}
