import type { Problem } from '../../core/config/validate.js';
import type { PolicyDocument, Rule, RuleException } from '../../core/model/policy.js';
import { printable, shorten } from '../../core/text/printable.js';
import { type Condition, ConditionCompiler, firstLine } from './condition.js';
import type { Facts } from './facts.js';
import { compileMatch, type Mismatch } from './match.js';

const DAY_MS = 86_400_000;

/** What one rule makes of one request. */
export type Finding =
  | { readonly kind: 'applies' | 'condition-false' | 'depends-on-arguments' }
  | Mismatch
  | { readonly kind: 'excepted'; readonly exception: RuleException }
  | { readonly kind: 'failed'; readonly error: string };

const APPLIES: Finding = { kind: 'applies' };
const CONDITION_FALSE: Finding = { kind: 'condition-false' };
const DEPENDS_ON_ARGUMENTS: Finding = { kind: 'depends-on-arguments' };

export interface CompiledRule {
  readonly rule: Rule;
  /** Whether its users, groups, servers and tools match. It reads no other fact. */
  names(facts: Facts): boolean;
  examine(facts: Facts, now: number): Finding;
}

/** Sorted by id, so that the order in which rules were written shows nowhere. */
export type Policy = readonly CompiledRule[];

export class PolicyError extends Error {
  constructor(readonly problems: readonly Problem[]) {
    super('The policy has conditions that cannot be compiled');
  }
}

export function compilePolicy({ rules }: PolicyDocument): Policy {
  let compiler: ConditionCompiler | undefined;
  const problems: Problem[] = [];
  const compiled = rules.flatMap((rule, index) => {
    try {
      return compileRule(
        rule,
        rule.when === undefined ? undefined : (compiler ??= new ConditionCompiler()).compile(rule.when),
      );
    } catch (error) {
      problems.push({ path: ['rules', index, 'when'], message: printable(firstLine(error)) });
      return [];
    }
  });
  if (problems.length > 0) throw new PolicyError(problems);
  return compiled.sort((a, b) => (a.rule.id < b.rule.id ? -1 : 1));
}

function compileRule(rule: Rule, condition: Condition | undefined): CompiledRule {
  const { users, groups, servers, tools } = rule;
  const otherNameIn = compileMatch({ users, groups, servers, tools });
  const mismatchIn = compileMatch(rule);
  const exceptions = (rule.except ?? []).map((exception) => ({
    exception,
    mismatchIn: compileMatch(exception),
    endsAt: endOf(exception),
  }));

  const examine = (facts: Facts, now: number): Finding => {
    const mismatch = mismatchIn(facts);
    if (mismatch) return mismatch;
    for (const { exception, endsAt, mismatchIn: outside } of exceptions)
      if (now < endsAt && !outside(facts)) return { kind: 'excepted', exception };
    if (!condition) return APPLIES;
    if (!facts.args) return DEPENDS_ON_ARGUMENTS;
    try {
      return condition(facts, facts.args) ? APPLIES : CONDITION_FALSE;
    } catch (error) {
      return { kind: 'failed', error: printable(shorten(firstLine(error), 200)) };
    }
  };
  return { rule, examine, names: (facts) => !otherNameIn(facts) };
}

/** A bare date includes that whole day, in UTC. */
export function endOf({ until }: RuleException): number {
  if (until === undefined) return Infinity;
  return Date.parse(until) + (until.includes('T') ? 0 : DAY_MS);
}
