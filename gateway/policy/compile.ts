import type { PolicyDocument, Rule, RuleException } from '../../core/model/policy.js';
import type { Facts } from './facts.js';
import { compileMatch } from './match.js';

const DAY_MS = 86_400_000;

export interface CompiledRule {
  readonly rule: Rule;
  applies(facts: Facts, now: number): boolean;
}

export type Policy = readonly CompiledRule[];

export function compilePolicy({ rules }: PolicyDocument): Policy {
  return rules.map((rule) => {
    const matches = compileMatch(rule);
    const exceptions = (rule.except ?? []).map((exception) => ({
      covers: compileMatch(exception),
      endsAt: endOf(exception),
    }));
    return {
      rule,
      applies: (facts, now) =>
        matches(facts) && !exceptions.some(({ covers, endsAt }) => now < endsAt && covers(facts)),
    };
  });
}

/** A bare date includes that whole day, in UTC. */
function endOf({ until }: RuleException): number {
  if (until === undefined) return Infinity;
  return Date.parse(until) + (until.includes('T') ? 0 : DAY_MS);
}
