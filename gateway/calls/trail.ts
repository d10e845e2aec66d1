import { randomUUID } from 'node:crypto';
import type { Outcome } from '../../core/model/api.js';
import type { CallLog, CallState, CallSubject } from '../audit/call-log.js';
import type { Caller } from '../servers/caller.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Refusal } from './refusal.js';

/** The record could not be committed, so the step that it stands before must not be taken. */
export class UnrecordedError extends Error {
  override readonly name: string = 'UnrecordedError';
}

export type TrailSubject = Pick<CallSubject, 'method' | 'tool' | 'target' | 'fingerprint' | 'arguments'> & {
  readonly server?: ManagedServer;
};

/** The record of one call, step by step. Each step resolves once it is on disk. */
export class Trail {
  private subject: CallSubject;
  private state: CallState = { decision: 'pending', rules: [], rounds: 0 };
  private isStored = false;
  private sentAt: number | undefined;

  constructor(
    private readonly log: CallLog,
    { user, client, sessionId }: Caller,
    { server, ...rest }: TrailSubject,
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
      safetyScore: server?.provisioner.safety?.score,
      ...rest,
    };
  }

  get mayHaveRun(): boolean {
    return this.sentAt !== undefined;
  }

  pending(rules: readonly string[]): Promise<void> {
    return this.write({ decision: 'pending', rules });
  }

  denied({ reason, details }: Refusal): Promise<void> {
    return this.write({ decision: 'denied', reason, rules: details.rules ?? this.state.rules });
  }

  async allowed(rules: readonly string[], confirmedBy: string | undefined): Promise<void> {
    await this.write({ decision: 'allowed', rules, confirmedBy, rounds: 1 });
    this.sentAt = performance.now();
  }

  continued(): Promise<void> {
    return this.write({ rounds: this.state.rounds + 1 });
  }

  finished(outcome: Outcome): Promise<void> {
    return this.write({
      outcome,
      durationMs: Math.round(performance.now() - (this.sentAt ?? performance.now())),
    });
  }

  private async write(change: Partial<CallState>): Promise<void> {
    const state = { ...this.state, ...change };
    try {
      await this.log.record(this.subject, state, !this.isStored);
    } catch (cause) {
      throw new UnrecordedError('The audit record could not be written', { cause });
    }
    this.state = state;
    if (!this.isStored) this.subject = { ...this.subject, arguments: undefined };
    this.isStored = true;
  }
}
