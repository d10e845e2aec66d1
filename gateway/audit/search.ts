import { z } from 'zod';
import type { Call as Row, PrismaClient } from '../../core/db/generated/client.js';
import {
  type CallPage,
  type CallRecord,
  type Decision,
  DECISIONS,
  type Outcome,
  OUTCOMES,
} from '../../core/model/calls.js';
import { storable } from '../../core/text/printable.js';

const text = z.string().min(1).transform(storable).optional();
const time = z.iso
  .datetime({ offset: true, error: 'expected a time such as 2026-12-25T09:00:00Z' })
  .transform((value) => new Date(value))
  .optional();

export const callQuerySchema = z.strictObject({
  actor: text,
  server: text,
  tool: text,
  method: text,
  session: text,
  rule: text,
  decision: z.enum(DECISIONS).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  since: time,
  until: time,
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,18}$/, 'expected the nextCursor of an earlier page')
    .transform(BigInt)
    .optional(),
});

export type CallQuery = z.output<typeof callQuerySchema>;

/** What calls can be picked by. */
export type CallFilters = Partial<Omit<CallQuery, 'limit' | 'cursor'>>;

export async function searchCalls(prisma: PrismaClient, query: CallQuery): Promise<CallPage> {
  const { rule, outcome, since, until, limit, cursor, ...exact } = query;
  const rows = await prisma.call.findMany({
    where: {
      ...exact,
      rules: rule === undefined ? undefined : { has: rule },
      time: { gte: since, lt: until },
      seq: { lt: cursor },
      ...(outcome === 'unknown'
        ? { OR: [{ outcome }, { outcome: null, decision: 'allowed' }] }
        : { outcome }),
    },
    orderBy: { seq: 'desc' },
    take: limit + 1,
  });
  const page = rows.slice(0, limit);
  return { calls: page.map(toRecord), nextCursor: rows.length > limit ? String(page.at(-1)?.seq) : null };
}

export async function findCall(prisma: PrismaClient, id: string): Promise<CallRecord | undefined> {
  const row = await prisma.call.findUnique({ where: { id } });
  return row ? toRecord(row) : undefined;
}

function toRecord(row: Row): CallRecord {
  const {
    id,
    actor,
    client,
    session,
    method,
    server,
    tool,
    target,
    reason,
    rules,
    confirmedBy,
    safetyScore,
  } = row;
  return {
    id,
    time: row.time.toISOString(),
    actor,
    client,
    session,
    method,
    server,
    tool,
    target,
    decision: row.decision as Decision,
    reason,
    rules,
    confirmedBy,
    effect: null,
    policyVersion: null,
    monitored: [],
    approvedBy: [],
    argumentsState: row.argumentsTruncated ? 'truncated' : 'whole',
    safetyScore,
    // An allowed call with no outcome is still running, or the gateway died while it was.
    outcome: (row.outcome as Outcome | null) ?? (row.decision === 'allowed' ? 'unknown' : null),
    durationMs: row.durationMs,
    argumentsText: row.arguments,
    argumentsTruncated: row.argumentsTruncated,
  };
}
