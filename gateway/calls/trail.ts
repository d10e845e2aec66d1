import { randomUUID } from 'node:crypto';
import type { Json } from '../../core/json/value.js';
import type { Outcome } from '../../core/model/api.js';
import type { StoredApproval } from '../approvals/approval-store.js';
import type { Summary } from '../approvals/terms.js';
import type { CallLog, CallState, CallSubject, CallWriter } from '../audit/call-log.js';
import { ruleIds, type Verdict } from '../policy/decide.js';
import type { Caller } from '../servers/caller.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Refusal } from './refusal.js';

/** The record could not be committed, so the step that it stands before must not be taken. */
export class UnrecordedError extends Error {
  override readonly name: string = 'UnrecordedError';
}

export type TrailSubject = Pick<
  CallSubject,
  'method' | 'tool' | 'target' | 'fingerprint' | 'arguments' | 'traceId'
> & {
  readonly server?: ManagedServer;
};

/** Every member is there from the start, since V8 copies an object quickly only while its shape stays the same. */
const UNDECIDED: CallState = {
  decision: 'pending',
  reason: undefined,
  rules: [],
  effect: undefined,
  policyVersion: undefined,
  monitored: undefined,
  rounds: 0,
  outcome: undefined,
  durationMs: undefined,
  result: undefined,
};

/** The record of one call, step by step. Each step that returns a promise resolves once it is on disk. */
export class Trail {
  subject: CallSubject;
  private state: CallState = UNDECIDED;
  private writer: CallWriter | undefined;
  private isStored = false;
  private sentAt: number | undefined;
  private onDenied: (() => Promise<unknown>) | undefined;

  constructor(
    private readonly log: CallLog,
    { user, client, sessionId }: Caller,
    { server, method, tool, target, fingerprint, arguments: args, traceId }: TrailSubject,
  ) {
    this.subject = {
      id: randomUUID(),
      time: new Date(),
      actor: user.name,
      actorId: user.id,
      client,
      session: sessionId,
      server: server?.name,
      serverId: server?.id,
      safetyScore: server?.safety?.score,
      sourceDigest: server?.provisioner.installation?.digest,
      payloads: server?.spec.payloads,
      method,
      tool,
      target,
      fingerprint,
      arguments: args,
      traceId,
    };
  }

  get mayHaveRun(): boolean {
    return this.sentAt !== undefined;
  }

  judged(verdict: Verdict, policyVersion: number): void {
    const { effect, monitored } = verdict;
    this.state = { ...this.state, effect, monitored, policyVersion, rules: ruleIds(verdict) };
  }

  alsoMonitored(entries: readonly string[]): void {
    this.state = { ...this.state, monitored: [...new Set([...(this.state.monitored ?? []), ...entries])] };
  }

  consented({ id, summary }: StoredApproval, people: readonly string[]): undefined {
    const by = summary.effect === 'approve' ? { approvedBy: people } : { confirmedBy: people[0] };
    this.state = { ...this.state, approvalId: id, ...by };
  }

  /** From here on, this is the record of the earlier call that waited for consent. */
  takeOver({ id, time }: Summary['call']): void {
    this.subject = { ...this.subject, id, time: new Date(time) };
    this.isStored = true;
  }

  /** For a call whose record another has taken over. */
  startAfresh(): void {
    this.subject = { ...this.subject, id: randomUUID() };
    this.isStored = false;
  }

  snapshot(): Pick<Summary, 'call' | 'state'> {
    const { arguments: _arguments, time, ...call } = this.subject;
    return { call: { ...call, time: time.toISOString() }, state: this.state };
  }

  whenDenied(tidy: () => Promise<unknown>): void {
    this.onDenied = tidy;
  }

  pending(): Promise<void> {
    return this.write({ ...this.state, decision: 'pending' });
  }

  async denied({ reason, details }: Refusal): Promise<void> {
    if (details.isRecorded) return;
    await this.write({ ...this.state, decision: 'denied', reason, rules: details.rules ?? this.state.rules });
    await this.onDenied?.();
  }

  async allowed(): Promise<void> {
    await this.write({ ...this.state, decision: 'allowed', rounds: 1 });
    this.sentAt = performance.now();
  }

  continued(): Promise<void> {
    return this.write({ ...this.state, rounds: this.state.rounds + 1 });
  }

  finished(outcome: Outcome, result?: Json): Promise<void> {
    return this.write({
      ...this.state,
      outcome,
      result,
      durationMs: Math.round(performance.now() - (this.sentAt ?? performance.now())),
    });
  }

  private async write(state: CallState): Promise<void> {
    try {
      if (this.writer?.subject !== this.subject) this.writer = this.log.writerFor(this.subject);
      await this.writer.record(state, !this.isStored);
    } catch (cause) {
      throw new UnrecordedError('The audit record could not be written', { cause });
    }
    this.state = state;
    this.isStored = true;
  }
}
