import type { ReviewSeverity, ReviewVerdict } from '../../core/model/review.js';
import { counted } from '../../core/text/figures.js';
import { type Outcome, type Rule } from './rule.js';
import { MATURITY_RULES } from './rules/standing.js';

export interface Result {
  readonly rule: Rule;
  readonly outcome: Outcome;
}

const WEIGHTS: Readonly<Record<ReviewSeverity, number>> = { required: 0, expected: 2, weighed: 1 };
const TOO_HEAVY = 7;
/** Of the five signs of maturity. */
const CLUSTER = 4;

export function decide(results: readonly Result[]): { verdict: ReviewVerdict; reason: string } {
  const idsOf = (some: readonly Result[]): string => some.map(({ rule }) => rule.id).join(', ');
  const failed = results.filter(({ outcome }) => outcome.status === 'fail');

  const gates = failed.filter(({ outcome }) => 'rejects' in outcome && outcome.rejects);
  if (gates.length > 0) return { verdict: 'REJECT', reason: `It fails a hard gate: ${idsOf(gates)}.` };
  const immature = failed.filter(({ rule }) => MATURITY_RULES.includes(rule));
  if (immature.length >= CLUSTER)
    return { verdict: 'REJECT', reason: `The project shows a cluster of red flags: ${idsOf(immature)}.` };

  const required = failed.filter(({ rule }) => rule.severity === 'required');
  const unknown = results.filter(
    ({ rule, outcome }) =>
      rule.severity === 'required' && outcome.status === 'unchecked' && !outcome.isOffline,
  );
  const weight = failed.reduce((sum, { rule }) => sum + WEIGHTS[rule.severity], 0);
  const obstacles = [
    required.length > 0 && `It fails ${counted(required.length, 'required rule')}: ${idsOf(required)}.`,
    unknown.length > 0 &&
      `${counted(unknown.length, 'required rule')} could not be checked: ${idsOf(unknown)}.`,
    weight >= TOO_HEAVY && `Its lesser misses weigh ${weight}, and ${TOO_HEAVY} is too much.`,
  ].filter(Boolean);
  if (obstacles.length > 0) return { verdict: 'REQUEST_CHANGES', reason: obstacles.join(' ') };
  const lesser = failed.length > 0 ? `, and it misses ${counted(failed.length, 'lesser one')}` : '';
  return { verdict: 'APPROVE', reason: `It fails no required rule${lesser}.` };
}
