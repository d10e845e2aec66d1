import { randomBytes } from 'node:crypto';
import type { Limits } from '../../core/config/schema.js';
import { asObject, type Json, type JsonObject } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { Questions } from '../../core/upstream/connection.js';
import type { StoredApproval } from '../approvals/approval-store.js';
import type { Approvals } from '../approvals/approvals.js';
import { type Terms, termsOf, whoMustConsent } from '../approvals/terms.js';
import { hashOf } from '../identity/principal.js';
import { nameRules, type Verdict } from '../policy/decide.js';
import { CONFIRMATION_KEY, confirmationFor, wantsRemembering } from './consent-prompt.js';
import type { Exchange } from './exchange.js';
import { INVALID_STATE, Refusal } from './refusal.js';
import type { Trail } from './trail.js';

/** Request state that names a stored confirmation, and so outlives the process that asked. */
export const CONSENT_STATE_PREFIX = 'consent.';

const MAX_WAITING_PER_USER = 200;
const TOO_MANY = new Refusal(
  'overloaded',
  `You already have ${MAX_WAITING_PER_USER} requests waiting for consent.`,
);
const ASKED_IN_CALL = 'in-call';

/** Consent that is in hand. It is spent as the last step before the record, so a server that fails to start wastes none. */
export type Consent = () => Promise<Refusal | undefined>;

export interface ConsentOptions {
  readonly approvals: Approvals;
  readonly limits: Limits;
  readonly redact: (text: string) => string;
  readonly consoleLink: (page: string) => string;
}

export interface ConsentRequest {
  readonly args: Json | undefined;
  readonly verdict: Verdict;
  readonly exchange: Pick<Exchange, 'caller' | 'signal' | 'ask' | 'askAndEnd' | 'returned'>;
  readonly trail: Trail;
}

type Need = ConsentRequest & { readonly terms: Terms };

/** Gets a person's consent to one call, in whichever way the client allows. */
export class Consents {
  private readonly referring = new Map<string, Promise<StoredApproval | undefined>>();

  constructor(private readonly options: ConsentOptions) {}

  async obtain(request: ConsentRequest): Promise<Consent | Refusal> {
    const { exchange, trail } = request;
    const need = { ...request, terms: termsOf(trail.subject, request.args, request.verdict) };
    const known = await this.options.approvals.store.matching(need.terms);
    const open = known.filter(({ binding }) => binding === need.terms.binding);
    if (exchange.returned) return this.resume(need, exchange.returned, open);

    const granted = open.find(({ status }) => status === 'granted');
    if (granted) return this.spending(need, granted);
    const allowance = known.find(({ allowedUntil }) => allowedUntil !== null && allowedUntil > new Date());
    if (allowance) return async () => trail.consented(allowance, allowance.grantedBy);

    if (need.terms.effect === 'approve' || !exchange.caller.facets.includes('form'))
      return this.refer(need, open);
    if (!(await this.hasRoom(need))) return TOO_MANY;
    if (!exchange.askAndEnd) return this.askNow(need);
    const state = CONSENT_STATE_PREFIX + randomBytes(24).toString('base64url');
    return this.askAcrossRounds(need, await this.open(need, hashOf(state)), state);
  }

  /** The call stays open while the client asks its user. */
  private async askNow(need: Need): Promise<Consent | Refusal> {
    const { approvals } = this.options;
    const approval = await this.open(need, ASKED_IN_CALL);
    const settledElsewhere = new AbortController();
    const withdraw = (): void => settledElsewhere.abort();
    approvals.once(approval.id, withdraw);
    const answers = await need.exchange.ask(this.questionFor(approval), settledElsewhere.signal);
    approvals.off(approval.id, withdraw);

    need.trail.whenDenied(() => approvals.store.move(approval.id, ['pending'], { status: 'expired' }));
    if (settledElsewhere.signal.aborted) return this.spending(need, approval);
    return this.heed(need, approval, answers.get(CONFIRMATION_KEY)?.result ?? {});
  }

  /** A modern client is sent away with the question. Nothing of the call stays in memory. */
  private askAcrossRounds({ exchange }: Need, approval: StoredApproval, state: string): Refusal {
    exchange.askAndEnd?.(this.questionFor(approval), state);
    return this.waiting(approval);
  }

  private async resume(
    need: Need,
    returned: NonNullable<Exchange['returned']>,
    open: readonly StoredApproval[],
  ): Promise<Consent | Refusal> {
    const approval = open.find(({ askedWith }) => askedWith === hashOf(returned.state));
    if (!approval) return INVALID_STATE;
    const answer = asObject(returned.answers[CONFIRMATION_KEY]);
    if (answer) return this.heed(need, approval, answer);
    return approval.status === 'granted'
      ? this.spending(need, approval)
      : this.askAcrossRounds(need, approval, returned.state);
  }

  private async heed(need: Need, approval: StoredApproval, answer: JsonObject): Promise<Consent | Refusal> {
    const { caller, signal } = need.exchange;
    if (answer.action === 'accept') return this.spending(need, approval, answer);
    const declined = answer.action === 'decline';
    const reason = signal.aborted ? 'cancelled' : 'declined';
    const isRecorded = await this.options.approvals.close(
      approval,
      declined ? 'refused' : 'expired',
      reason,
      caller.user,
    );
    if (!isRecorded) need.trail.startAfresh();
    const cause = declined ? 'the user declined it' : 'it was not confirmed';
    return new Refusal(
      reason,
      `Gatehouse did not send this request: ${cause}. Do not repeat it unless asked to.`,
      { isRecorded },
    );
  }

  /** For a client that cannot ask, and for a second person. The same call, made again, finds the same approval. */
  private async refer(need: Need, open: readonly StoredApproval[]): Promise<Refusal> {
    const { approvals } = this.options;
    const { binding } = need.terms;
    const earlier = open.find(({ askedWith }) => askedWith === null) ?? this.referring.get(binding);
    if (!earlier)
      this.referring.set(
        binding,
        this.openIfRoom(need).finally(() => this.referring.delete(binding)),
      );
    const approval = await (earlier ?? this.referring.get(binding));
    if (!approval) return TOO_MANY;
    if (earlier) await approvals.record('consent.requested', approval, undefined, { repeated: true });
    return this.waiting(approval);
  }

  private async openIfRoom(need: Need): Promise<StoredApproval | undefined> {
    const { store } = this.options.approvals;
    // Another call with these terms may have opened one since this call looked.
    const meanwhile = (await store.matching(need.terms)).find(
      ({ binding, askedWith }) => binding === need.terms.binding && askedWith === null,
    );
    if (meanwhile) return meanwhile;
    return (await this.hasRoom(need)) ? this.open(need, undefined) : undefined;
  }

  private async hasRoom({ exchange }: Need): Promise<boolean> {
    return (await this.options.approvals.store.countOpen(exchange.caller.user.id)) < MAX_WAITING_PER_USER;
  }

  private async open({ terms, args, trail }: Need, askedWith: string | undefined): Promise<StoredApproval> {
    const { approvals, limits, redact } = this.options;
    await trail.pending();
    const lifetimeMs = 1000 * (askedWith === undefined ? limits.approvalSeconds : limits.answerSeconds);
    return approvals.request({
      terms,
      askedWith,
      lifetimeMs,
      record: trail.snapshot(),
      argumentsText: redact(writeJson(args ?? {})),
    });
  }

  /** Of all the calls that race for one consent, the database lets one through. That one takes over the waiting call's record. */
  private spending(
    { exchange, terms, trail }: Need,
    approval: StoredApproval,
    accepted?: JsonObject,
  ): Consent {
    const { approvals } = this.options;
    const { user } = exchange.caller;
    return async () => {
      const minutes = accepted && wantsRemembering(accepted) ? terms.rememberMinutes : undefined;
      const spent = await (accepted
        ? approvals.acceptAndSpend(approval, user, minutes)
        : approvals.store.move(approval.id, ['granted'], { status: 'spent' }));
      const { status, grantedBy } = (await approvals.store.find(approval.id)) ?? approval;
      if (spent) {
        trail.takeOver(approval.summary.call);
        return trail.consented(approval, grantedBy);
      }
      if (status === 'refused')
        return new Refusal('declined', 'Gatehouse did not send this request: it was refused.');
      trail.startAfresh();
      return new Refusal(
        'consent-used',
        'Gatehouse did not send this request: its consent was already used, or has expired.',
      );
    };
  }

  private questionFor(approval: StoredApproval): Questions {
    const { approvals, consoleLink } = this.options;
    return new Map([
      [
        CONFIRMATION_KEY,
        confirmationFor(approvals.store.shown(approval), consoleLink(`/approvals/${approval.id}`)),
      ],
    ]);
  }

  private waiting({ id, summary }: StoredApproval): Refusal {
    const message = [
      `Gatehouse has not sent this request: it waits for ${whoMustConsent(summary)}, because of ${nameRules(summary)}.`,
      `Tell the user that the pending approval ${id} can be granted at ${this.options.consoleLink(`/approvals/${id}`)} .`,
      'Once it is granted, make the same call again, with exactly the same arguments.',
    ].join(' ');
    return new Refusal('waiting', message, { isRecorded: true });
  }
}
