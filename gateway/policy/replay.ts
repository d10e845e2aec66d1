import type { CallRecord } from '../../core/model/calls.js';
import type { Replay } from '../../core/model/policy.js';
import type { Policy } from './compile.js';
import { decide, ruleIds } from './decide.js';
import type { Facts } from './facts.js';

const MISSING_ARGUMENTS: Readonly<Record<CallRecord['argumentsState'], string>> = {
  whole: '',
  redacted: 'its arguments were redacted',
  truncated: 'its arguments were too long to be kept whole',
  erased: 'its arguments were erased',
  'not-kept': 'its arguments were not kept',
};

export interface ReplayOptions {
  readonly draft: Policy;
  readonly limit: number;
  /** The facts of a recorded call as they stand today, with `args` only if they are whole, or why there are none. */
  readonly factsOf: (call: CallRecord) => Facts | string;
  readonly now: number;
}

/** Decides recorded calls again under a draft. Rate limits are not replayed. */
export async function replay(
  calls: AsyncIterable<CallRecord>,
  { draft, limit, factsOf, now }: ReplayOptions,
): Promise<Replay> {
  const changes: Replay['changes'][number][] = [];
  const unjudged: Replay['unjudged'][number][] = [];
  let replayed = 0;
  for await (const call of calls) {
    const { id, time, actor, method, server, tool, target, effect: before } = call;
    // It was turned away before policy saw it, and would be again.
    if (before === null) continue;
    if (replayed === limit) return { replayed, limited: true, changes, unjudged };
    replayed++;

    const subject = { id, time, actor, method, server, tool, target };
    const facts = factsOf(call);
    if (typeof facts === 'string') unjudged.push({ ...subject, reason: facts });
    else if (needsArguments(draft, facts, now))
      unjudged.push({ ...subject, reason: MISSING_ARGUMENTS[call.argumentsState] });
    else {
      const verdict = decide(draft, facts, now);
      if (verdict.effect !== before)
        changes.push({ ...subject, before, after: verdict.effect, rules: ruleIds(verdict) });
    }
  }
  return { replayed, limited: false, changes, unjudged };
}

/** Any condition could fail and so deny. Only a call that is denied anyway needs none of them. */
function needsArguments(policy: Policy, facts: Facts, now: number): boolean {
  if (facts.args || decide(policy, facts, now).effect === 'deny') return false;
  return policy.some(
    (compiled) => !compiled.rule.monitor && compiled.examine(facts, now).kind === 'depends-on-arguments',
  );
}
