import type { Logger } from 'pino';
import type { Json } from '../../core/json/value.js';
import { messageOf } from '../../core/model/errors.js';
import type { CallLog } from '../audit/call-log.js';
import type { Directory } from '../identity/directory.js';
import { decide, nameRules, ruleIds, summarise, type Verdict } from '../policy/decide.js';
import type { Facts } from '../policy/facts.js';
import type { PolicyStore } from '../policy/policy-store.js';
import type { RateLimits } from '../policy/rate-limits.js';
import type { Replicas } from '../replicas/replicas.js';
import { Observer } from '../telemetry/observer.js';
import type { Consent, ConsentRequest, Consents } from './consent.js';
import { Refusal } from './refusal.js';
import { type Trail, UnrecordedError } from './trail.js';

/** An outage fails every call, and one line a second says all there is to say. */
const FAULT_LOG_GAP_MS = 1000;
const JUST_JUDGED_MS = 0.5;

/** A request on its way through the gate. */
export interface Passage {
  /** Read again before the commit, since a call may wait a long time for consent or for its server. */
  readonly facts: () => Facts;
  readonly args: Json | undefined;
  readonly tokenId: string;
  readonly trail: Trail;
}

/** What every request passes, whichever way it goes: policy, rate limits, consent and the record. */
export class Gate {
  private latest: { readonly verdict: Verdict; readonly version: number; readonly at: number } | undefined;
  readonly observer = new Observer();
  private faultLoggedAt = -Infinity;

  constructor(
    readonly calls: CallLog,
    private readonly policies: PolicyStore,
    private readonly rates: RateLimits,
    private readonly directory: Directory,
    private readonly replicas: Replicas,
    private readonly consents: Consents,
    private readonly log: Logger,
  ) {}

  /** Lists are filtered by the same function that decides calls. */
  permits(facts: Facts): boolean {
    return decide(this.policies.active.policy, facts, Date.now()).effect !== 'deny';
  }

  judge({ facts: read, trail }: Passage): Verdict | Refusal {
    const { policy, version } = this.policies.active;
    const facts = read();
    const verdict = decide(policy, facts, Date.now());
    trail.judged(verdict, version);
    if (verdict.effect === 'deny') return policyRefusal(verdict);
    if (verdict.limits.length === 0) {
      this.latest = { verdict, version, at: performance.now() };
      return verdict;
    }

    const exceeded = this.rates.exceeded(verdict.limits, facts, performance.now());
    trail.alsoMonitored(exceeded.filter(({ rule }) => rule.monitor).map(({ rule }) => `${rule.id}:limit`));
    const binding = exceeded.filter(({ rule }) => !rule.monitor);
    if (binding.length === 0) return verdict;
    const limits = { rules: binding.map(({ rule }) => rule) };
    const seconds = Math.ceil(Math.max(...binding.map(({ retryMs }) => retryMs)) / 1000);
    const message = `Gatehouse refused this request: it is over the rate limit of ${nameRules(limits)}. Try again in ${seconds} s.`;
    return new Refusal('rate-limit', message, { rules: ruleIds(limits) });
  }

  /** Undefined where the verdict asks for none. */
  consent(
    { args, trail }: Passage,
    verdict: Verdict,
    exchange: ConsentRequest['exchange'],
  ): Promise<Consent | Refusal> | undefined {
    const isNeeded = verdict.effect !== 'allow' || exchange.returned !== undefined;
    return isNeeded ? this.consents.obtain({ args, verdict, exchange, trail }) : undefined;
  }

  /** Judges once more, spends the consent, and commits the decision. Only after this may anything be sent. */
  async commit(passage: Passage, first: Verdict, consent: Consent | undefined): Promise<Refusal | undefined> {
    if (!this.replicas.isCurrent) {
      await this.replicas.mustBeCurrent().catch((cause: unknown) => {
        throw new UnrecordedError('The database is out of reach', { cause });
      });
    }
    if (this.directory.wasRevoked(passage.tokenId))
      return new Refusal('cancelled', 'The token was revoked while this request waited.');
    const verdict = this.stillStands(first) ? first : this.judge(passage);
    if (verdict instanceof Refusal) return verdict;
    if (verdict.effect !== 'allow' && demandsOf(verdict) !== demandsOf(first)) {
      return new Refusal(
        'policy',
        'The policy changed while this request waited, so it was not sent. Make it again.',
      );
    }
    if (verdict.limits.length > 0) this.rates.count(verdict.limits, passage.facts(), performance.now());
    const refusal = consent && (await consent());
    if (refusal) return refusal;
    await passage.trail.allowed();
    this.observer.decided(passage.trail.subject);
    return undefined;
  }

  reportFault(error: unknown): void {
    if (performance.now() - this.faultLoggedAt < FAULT_LOG_GAP_MS) return;
    this.faultLoggedAt = performance.now();
    if (error instanceof UnrecordedError)
      this.log.error(`Refusing calls: cannot record them (${messageOf(error.cause)})`);
    else this.log.error({ err: error }, 'A call failed inside the gateway');
  }

  /** Most calls wait for nothing between their judgement and their commit, and need no second one. */
  private stillStands(verdict: Verdict): boolean {
    const { latest } = this;
    return (
      latest?.verdict === verdict &&
      latest.version === this.policies.active.version &&
      performance.now() - latest.at < JUST_JUDGED_MS
    );
  }
}

function demandsOf({ effect, rules }: Verdict): string {
  return JSON.stringify([effect, rules.map(({ id, approvers }) => [id, approvers])]);
}

function policyRefusal(verdict: Verdict): Refusal {
  const next = verdict.rules.some(({ when }) => when !== undefined)
    ? 'The rule depends on the arguments. Do not work around it; tell the user.'
    : 'Do not try it again; tell the user that an admin can change the policy.';
  return new Refusal('policy', `Gatehouse refused this request: it is ${summarise(verdict)}. ${next}`);
}
