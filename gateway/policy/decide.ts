import type { Effect, Rule } from '../../core/model/policy.js';
import type { Policy } from './compile.js';
import type { Facts } from './facts.js';

export interface Verdict {
  readonly effect: Effect;
  /** The rules that decided it, by id. A denial with none means that nothing allowed it. */
  readonly rules: readonly Rule[];
}

/**
 * Nothing passes without an `allow`, the strictest effect wins, and the order of rules is irrelevant.
 * `confirm` grants nothing: it adds a condition to an `allow`.
 */
export function decide(policy: Policy, facts: Facts, now: number): Verdict {
  const applying: Record<Effect, Rule[]> = { allow: [], confirm: [], deny: [] };
  for (const compiled of policy)
    if (compiled.applies(facts, now)) applying[compiled.rule.effect].push(compiled.rule);

  const denied = applying.deny.length > 0 || applying.allow.length === 0;
  const effect = denied ? 'deny' : applying.confirm.length > 0 ? 'confirm' : 'allow';
  return { effect, rules: applying[effect].sort((a, b) => (a.id < b.id ? -1 : 1)) };
}
