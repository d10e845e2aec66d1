import { unescape } from 'node:querystring';
import type { Logger } from 'pino';
import { messageOf } from '../../core/model/errors.js';
import type { CallLog } from '../audit/call-log.js';
import type { Policy } from '../policy/compile.js';
import { decide, type Verdict } from '../policy/decide.js';
import type { Facts } from '../policy/facts.js';
import { UnrecordedError } from './trail.js';

/** An outage fails every call, and one line a second says all there is to say. */
const FAULT_LOG_GAP_MS = 1000;

/** What every call passes: the policy in force, and the record. */
export class Gate {
  private faultLoggedAt = -Infinity;

  constructor(
    readonly calls: CallLog,
    private readonly policy: Policy,
    private readonly log: Logger,
  ) {}

  /**
   * A server may read `a/../b` or `%62` as `b`, so a resource is judged in each spelling, and the
   * strictest verdict stands.
   */
  decide(facts: Facts): Verdict {
    const now = Date.now();
    if (facts.resource === undefined) return decide(this.policy, facts, now);
    const verdicts = spellingsOf(facts.resource).map((resource) =>
      decide(this.policy, { ...facts, resource }, now),
    );
    return verdicts.reduce((strictest, verdict) => (isStricter(verdict, strictest) ? verdict : strictest));
  }

  reportFault(error: unknown): void {
    if (performance.now() - this.faultLoggedAt < FAULT_LOG_GAP_MS) return;
    this.faultLoggedAt = performance.now();
    if (error instanceof UnrecordedError)
      this.log.error(`Refusing calls: cannot record them (${messageOf(error.cause)})`);
    else this.log.error({ err: error }, 'A call failed inside the gateway');
  }
}

const STRICTNESS = ['allow', 'confirm', 'deny'];

function isStricter(a: Verdict, b: Verdict): boolean {
  return STRICTNESS.indexOf(a.effect) > STRICTNESS.indexOf(b.effect);
}

function spellingsOf(uri: string): string[] {
  const normal = (text: string): string => (URL.canParse(text) ? unescape(new URL(text).href) : text);
  const folded = normal(unescape(uri).replaceAll(/(?<=[^:/]\/)\/+/g, ''));
  return [...new Set([uri, normal(uri), folded])];
}
