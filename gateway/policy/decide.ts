import { unescape } from 'node:querystring';
import type { Effect } from '../../core/model/calls.js';
import type { Rule } from '../../core/model/policy.js';
import type { Policy } from './compile.js';
import type { Facts } from './facts.js';
import { shortlistOf } from './shortlist.js';

/** Mildest first. */
export const EFFECTS: readonly Effect[] = ['allow', 'confirm', 'approve', 'deny'];

export interface Verdict {
  readonly effect: Effect;
  /** The rules that decided it. A denial with none means that nothing allowed it. */
  readonly rules: readonly Rule[];
  /** Why a condition could not be evaluated, if that is what denied it. */
  readonly error?: string;
  /** The rate limits that the request counts against, those in monitor mode too. */
  readonly limits: readonly Rule[];
  /** What rules in monitor mode would have done, as `RULE:EFFECT`. */
  readonly monitored: readonly string[];
}

/**
 * Nothing passes without an `allow`, the strictest effect wins, and a condition that fails denies.
 * `confirm` and `approve` grant nothing: they add a condition to an `allow`.
 */
export function decide(policy: Policy, facts: Facts, now: number): Verdict {
  if (facts.resource === undefined) return decideOne(policy, facts, now);
  // A server may read `a/../b` or `%62` as `b`, so a resource is judged in each spelling.
  return spellingsOf(facts.resource)
    .map((resource) => decideOne(policy, { ...facts, resource }, now))
    .reduce(stricterOf);
}

function stricterOf(a: Verdict, b: Verdict): Verdict {
  const stricter = EFFECTS.indexOf(b.effect) > EFFECTS.indexOf(a.effect) ? b : a;
  const rules = a.effect === b.effect ? [...new Set([...a.rules, ...b.rules])] : stricter.rules;
  return { ...stricter, rules, limits: [...new Set([...a.limits, ...b.limits])] };
}

function decideOne(policy: Policy, facts: Facts, now: number): Verdict {
  const applying: Record<Rule['effect'], Rule[]> = {
    allow: [],
    confirm: [],
    approve: [],
    deny: [],
    limit: [],
  };
  const monitored: string[] = [];
  let error: string | undefined;

  for (const compiled of shortlistOf(policy, facts)) {
    const finding = compiled.examine(facts, now);
    if (finding.kind === 'mismatch' || finding.kind === 'condition-false') continue;
    const { rule } = compiled;
    if (finding.kind === 'failed' && rule.monitor) monitored.push(`${rule.id}:error`);
    else if (finding.kind === 'failed') {
      applying.deny.push(rule);
      error ??= finding.error;
    } else if (finding.kind === 'applies' && rule.monitor && rule.effect !== 'limit') {
      monitored.push(`${rule.id}:${rule.effect}`);
    } else if (finding.kind === 'applies') applying[rule.effect].push(rule);
    // Some arguments may be allowed, so a rule on arguments never hides its tool.
    else if (finding.kind === 'depends-on-arguments' && rule.effect === 'allow' && !rule.monitor)
      applying.allow.push(rule);
  }

  const strictest = EFFECTS.findLast((effect) => applying[effect].length > 0);
  const effect = strictest === undefined || applying.allow.length === 0 ? 'deny' : strictest;
  return { effect, rules: applying[effect], error, limits: applying.limit, monitored };
}

export function spellingsOf(uri: string): string[] {
  const normal = (text: string): string => (URL.canParse(text) ? unescape(new URL(text).href) : text);
  const withoutEmptySegments = unescape(uri).replaceAll(/(?<=[^:/]\/)\/+/g, '');
  return [...new Set([uri, normal(uri), normal(withoutEmptySegments)])];
}

export function ruleIds({ rules }: Pick<Verdict, 'rules'>): string[] {
  return rules.map(({ id }) => id);
}

/** `rule "a" (its reason) and rule "b"` */
export function nameRules({ rules }: { readonly rules: readonly Pick<Rule, 'id' | 'reason'>[] }): string {
  return rules.map(({ id, reason }) => `rule "${id}"${reason ? ` (${reason})` : ''}`).join(' and ');
}

/** Completes "The request is …". */
export function summarise(verdict: Verdict): string {
  if (verdict.rules.length === 0) return 'denied, because no rule allows it';
  const failure =
    verdict.error === undefined ? '' : `, since a condition could not be evaluated: ${verdict.error}`;
  const verb = {
    allow: 'allowed',
    confirm: 'held for confirmation',
    approve: 'held for approval',
    deny: 'denied',
  };
  return `${verb[verdict.effect]} by ${nameRules(verdict)}${failure}`;
}
