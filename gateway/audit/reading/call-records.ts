import { type CallDetails, type CallLeaf, parsePart, type Payload } from '../../../core/audit/leaf.js';
import type { CallRecord, CallWithResult, PayloadState } from '../../../core/model/calls.js';
import type { PayloadCipher } from '../payloads.js';
import { outcomeOf } from '../sealing/call-index.js';
import type { Queryable } from '../transaction.js';
import { EVENT_COLUMNS, type StoredEvent } from './stored-events.js';

/** What the index says of a call. All that is shown comes from the sealed events themselves. */
export interface CallPointer {
  readonly id: string;
  readonly events: readonly number[];
}

interface Step {
  readonly leaf: CallLeaf;
  readonly event: StoredEvent;
}

interface Content extends Partial<Payload> {
  readonly state: PayloadState;
  readonly bytes?: number;
}

export class CallRecords {
  constructor(
    private readonly db: Queryable,
    private readonly cipher: PayloadCipher,
  ) {}

  async read(calls: readonly CallPointer[]): Promise<CallRecord[]> {
    const steps = await this.stepsOf(calls, `CASE WHEN leaf LIKE '%"part":"arguments"%' THEN payload END`);
    return calls.flatMap((call, index) => this.recordOf(call, steps[index] ?? []) ?? []);
  }

  async readWithResult(call: CallPointer): Promise<CallWithResult | undefined> {
    const [steps = []] = await this.stepsOf([call], 'payload');
    const record = this.recordOf(call, steps);
    const result = this.contentOf(steps, 'result');
    return (
      record && {
        ...record,
        resultText: result?.text ?? null,
        resultState: result?.state ?? null,
        resultDigest: result?.digest ?? null,
      }
    );
  }

  private async stepsOf(calls: readonly CallPointer[], payload: string): Promise<Step[][]> {
    if (calls.length === 0) return [];
    const { rows } = await this.db.query<StoredEvent>(
      `SELECT ${EVENT_COLUMNS}, ${payload} AS payload FROM audit_events WHERE position = ANY ($1)`,
      [calls.flatMap(({ events }) => events)],
    );
    const eventAt = new Map(rows.map((event) => [event.position, event]));
    return calls.map(({ id, events }) =>
      events.flatMap((position) => {
        const event = eventAt.get(position);
        const leaf = parsePart<CallLeaf>(event?.leaf ?? null);
        return event && leaf?.call === id ? [{ event, leaf }] : [];
      }),
    );
  }

  private contentOf(steps: readonly Step[], part: CallLeaf['part']): Content | undefined {
    const step = steps.findLast(({ leaf }) => leaf.part === part);
    if (!step) return undefined;
    const { kept = 'not-kept', bytes, payload: commitment } = step.leaf;
    const payload = this.cipher.open(step.event.payload ?? null, commitment);
    return { ...payload, bytes, state: payload || kept === 'not-kept' ? kept : 'erased' };
  }

  private recordOf(call: CallPointer, steps: readonly Step[]): CallRecord | undefined {
    const latest = steps.at(-1);
    const details = parsePart<CallDetails>(latest?.event.details ?? null);
    if (!latest || !details) return undefined;
    const { leaf } = latest;
    const args = this.contentOf(steps, 'arguments');
    return {
      id: leaf.call,
      time: leaf.began,
      actor: details.actor,
      actorId: leaf.actor ?? '',
      client: details.client ?? null,
      session: details.session ?? null,
      method: details.method,
      server: details.server ?? null,
      tool: details.tool ?? null,
      target: details.target ?? null,
      decision: leaf.decision,
      reason: leaf.reason ?? null,
      rules: details.rules,
      effect: leaf.effect ?? null,
      policyVersion: leaf.policyVersion ?? null,
      monitored: details.monitored ?? [],
      confirmedBy: details.confirmedBy ?? null,
      approvedBy: details.approvedBy ?? [],
      approvalId: leaf.approval ?? null,
      fingerprint: leaf.fingerprint ?? null,
      sourceDigest: leaf.sourceDigest ?? null,
      safetyScore: leaf.safetyScore ?? null,
      traceId: details.traceId ?? null,
      rounds: leaf.rounds,
      outcome: outcomeOf(leaf),
      durationMs: leaf.durationMs ?? null,
      argumentsText: args?.text ?? null,
      argumentsTruncated: args?.state === 'truncated',
      // The call had no arguments, unless retention has removed the event that held them.
      argumentsState: args?.state ?? (steps.length === call.events.length ? 'whole' : 'erased'),
      argumentsDigest: args?.digest ?? null,
      argumentsBytes: args?.bytes ?? null,
      resultBytes: steps.findLast((step) => step.leaf.part === 'result')?.leaf.bytes ?? null,
      events: steps.map(({ event }) => event.position),
    };
  }
}
