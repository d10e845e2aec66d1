import { EventEmitter } from 'node:events';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import type { JsonObject } from '../../core/json/value.js';
import type { EventAction } from '../../core/model/audit.js';
import type { Approval } from '../../core/model/consent.js';
import {
  ConflictError,
  ForbiddenError,
  InputError,
  messageOf,
  NotFoundError,
} from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import type { Notifier } from '../alerts/notifier.js';
import type { Audit } from '../audit/audit.js';
import type { Party } from '../audit/events.js';
import type { User } from '../identity/principal.js';
import { type ApprovalStore, type NewApproval, OPEN, type StoredApproval } from './approval-store.js';
import { Readings } from './readings.js';
import { mayRefuse, maySee, rulesSatisfiedBy, whoMustConsent } from './terms.js';

const MAX_SWEEP_GAP_MS = 30_000;

export interface ApprovalOptions {
  readonly store: ApprovalStore;
  readonly audit: Audit;
  readonly notifier: Notifier;
  readonly lifetimeMs: number;
  readonly log: Logger;
}

/** The life of a request for consent. Emits an approval's id once a person has settled it from outside the client. */
export class Approvals extends EventEmitter<Record<string, []>> {
  readonly store: ApprovalStore;
  /** For the other replicas, on one of which its call may be waiting. */
  readonly events = new EventEmitter<{ settled: [id: string] }>().on('settled', (id) => this.emit(id));
  private readonly readings: Readings;
  private readonly oneAtATime = pLimit(1);
  private sweeper: NodeJS.Timeout | undefined;

  constructor(private readonly options: ApprovalOptions) {
    super();
    this.store = options.store;
    this.readings = new Readings(options.audit);
    options.audit.onErasure((userId) => this.withdrawAllOf(userId));
  }

  start(): void {
    const sweep = (): void =>
      void this.expireOverdue().catch((error: unknown) =>
        this.options.log.warn(`Cannot expire approvals: ${messageOf(error)}`),
      );
    this.sweeper = setInterval(sweep, Math.min(this.options.lifetimeMs / 2, MAX_SWEEP_GAP_MS));
  }

  stop(): void {
    clearInterval(this.sweeper);
  }

  async request(request: NewApproval): Promise<StoredApproval> {
    const approval = await this.store.create(request);
    await this.record('consent.requested', approval, undefined);
    if (request.askedWith !== undefined) return approval;

    // Arguments stay out of notifications, which go to other systems.
    const { actor, server, tool, target, method } = approval.summary.call;
    const text = `${quoted(actor)} wants to use ${quoted(tool ?? target ?? method)} on the server "${server}". It waits for ${whoMustConsent(request.terms)}.`;
    const data = { id: approval.id, actor, server, tool, method, effect: request.terms.effect };
    await this.options.notifier.send(
      'approvals',
      'approval.requested',
      text,
      `/approvals/${approval.id}`,
      data,
    );
    return approval;
  }

  async list(viewer: User): Promise<Approval[]> {
    const pending = await this.store.pending(({ summary }) => maySee(viewer, summary));
    return Promise.all(pending.map((row) => this.shownTo(viewer, row)));
  }

  async find(id: string, viewer: User): Promise<Approval> {
    return this.shownTo(viewer, await this.visible(id, viewer));
  }

  /** It is granted once every rule that asked for it has had its person. */
  grant(id: string, person: User, minutes: number | undefined): Promise<Approval> {
    return this.settle(id, person, async (approval) => {
      const { summary } = approval;
      const mine = rulesSatisfiedBy(person, summary);
      if (mine.length === 0)
        throw new ForbiddenError(`You cannot grant this: it waits for ${whoMustConsent(summary)}.`);
      if (minutes !== undefined && minutes > summary.rememberMinutes) {
        throw new InputError(
          summary.rememberMinutes === 0
            ? 'This can be granted for one call only, since a rule that asks for it has no rememberMinutes.'
            : `The rules let this tool be allowed for at most ${summary.rememberMinutes} minutes.`,
        );
      }
      const satisfied = [...new Set([...approval.satisfied, ...mine])];
      await this.record('consent.granted', approval, person, { minutes });
      return this.store.move(id, ['pending'], {
        status: satisfied.length === summary.rules.length ? 'granted' : 'pending',
        satisfied,
        grantedBy: [...new Set([...approval.grantedBy, person.name])],
        allowedUntil: minutesFromNow(minutes),
        expiresAt: new Date(Date.now() + this.options.lifetimeMs),
      });
    });
  }

  refuse(id: string, person: User): Promise<Approval> {
    return this.settle(id, person, (approval) => {
      if (!mayRefuse(person, approval.summary))
        throw new ForbiddenError('You may see this request, but not refuse it.');
      return this.close(approval, 'refused', 'declined', person);
    });
  }

  /** The caller's own "accept", spent in the same step so that no other call can take it. */
  async acceptAndSpend(
    approval: StoredApproval,
    caller: User,
    minutes: number | undefined,
  ): Promise<boolean> {
    if (!(await this.store.move(approval.id, OPEN, { status: 'spent', grantedBy: [caller.name] })))
      return false;
    await this.record('consent.granted', approval, caller, { minutes, through: 'client' });
    if (minutes)
      await this.store.move(approval.id, ['spent'], {
        status: 'spent',
        allowedUntil: minutesFromNow(minutes),
      });
    return true;
  }

  /** Ends an unused approval, and completes its call's record as denied. */
  async close(
    approval: StoredApproval,
    status: 'refused' | 'expired',
    reason: string,
    person?: Party,
  ): Promise<boolean> {
    if (!(await this.store.move(approval.id, OPEN, { status, allowedUntil: null }))) return false;
    const { call, state } = approval.summary;
    const denied = { ...state, decision: 'denied', reason, approvalId: approval.id } as const;
    await Promise.all([
      this.record(`consent.${status}`, approval, person, { reason }),
      this.options.audit.calls.record({ ...call, time: new Date(call.time) }, denied, false),
    ]);
    return true;
  }

  record(
    action: EventAction,
    { id, summary: { call } }: StoredApproval,
    person: Party | undefined,
    details: JsonObject = {},
  ): Promise<void> {
    const actor = person ? { id: person.id, name: person.name } : { id: call.actorId, name: call.actor };
    const server = { id: call.serverId ?? '', name: call.server ?? '' };
    return this.options.audit.record({
      action,
      actor,
      server,
      callId: call.id,
      details: { approval: id, ...details },
    });
  }

  private settle(
    id: string,
    person: User,
    change: (approval: StoredApproval) => Promise<boolean>,
  ): Promise<Approval> {
    return this.oneAtATime(async () => {
      const approval = await this.visible(id, person);
      const isOpen = OPEN.includes(this.store.shown(approval).status);
      const changed = isOpen && (await change(approval));
      const now = await this.find(id, person);
      if (!changed) throw new ConflictError(`This request is already ${now.status}.`);
      if (now.status !== 'pending') this.events.emit('settled', id);
      return now;
    });
  }

  private async visible(id: string, viewer: User): Promise<StoredApproval> {
    const approval = await this.store.find(id);
    if (approval && maySee(viewer, approval.summary)) return approval;
    throw new NotFoundError(`There is no approval with the id ${id} that you may see.`);
  }

  private async shownTo(viewer: User, approval: StoredApproval): Promise<Approval> {
    await this.readings.record(viewer, approval);
    const shown = this.store.shown(approval);
    const outstanding = rulesSatisfiedBy(viewer, approval.summary).filter(
      (rule) => !approval.satisfied.includes(rule),
    );
    return {
      ...shown,
      mayGrant: shown.status === 'pending' && outstanding.length > 0,
      mayRefuse: OPEN.includes(shown.status) && mayRefuse(viewer, approval.summary),
    };
  }

  /** Nobody can consent to arguments that are gone. */
  private async withdrawAllOf(userId: string): Promise<void> {
    for (const approval of await this.store.openOf(userId)) {
      if (await this.close(approval, 'expired', 'erased')) this.events.emit('settled', approval.id);
    }
  }

  private async expireOverdue(): Promise<void> {
    for (const approval of await this.store.overdue()) await this.close(approval, 'expired', 'expired');
    await this.store.forgetOld();
  }
}

function minutesFromNow(minutes: number | undefined): Date | null {
  return minutes ? new Date(Date.now() + minutes * 60_000) : null;
}
