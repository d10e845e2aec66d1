import type { Explanation } from '../../core/model/policy.js';
import type { Finding, Policy } from './compile.js';
import { decide, ruleIds, spellingsOf, summarise } from './decide.js';
import type { Facts } from './facts.js';

/** The decision, and what each rule made of the request. */
export function explain(policy: Policy, facts: Facts, now: number): Explanation {
  const verdict = decide(policy, facts, now);
  const variants =
    facts.resource === undefined
      ? [facts]
      : spellingsOf(facts.resource).map((resource) => ({ ...facts, resource }));
  const steps = policy.map((compiled) => {
    const { id, effect, monitor = false } = compiled.rule;
    const findings = variants.map((variant) => compiled.examine(variant, now));
    const finding = findings.find(({ kind }) => kind !== 'mismatch') ?? compiled.examine(facts, now);
    return {
      id,
      effect,
      monitor,
      applies: finding.kind === 'applies' || finding.kind === 'failed',
      because: phraseFor(finding),
    };
  });
  const { args: _args, safety, ...plain } = facts;
  return {
    effect: verdict.effect,
    rules: ruleIds(verdict),
    summary: `The request is ${summarise(verdict)}.`,
    facts: { ...plain, safety: safety?.score, floor: safety?.floor, band: safety?.band ?? 'unscored' },
    steps,
  };
}

function phraseFor(finding: Finding): string {
  switch (finding.kind) {
    case 'applies':
      return 'it matches';
    case 'mismatch':
      return `"${finding.field}" does not match`;
    case 'excepted':
      return `an exception covers it: ${finding.exception.reason}${finding.exception.until ? `, until ${finding.exception.until}` : ''}`;
    case 'condition-false':
      return 'its condition is false';
    case 'depends-on-arguments':
      return 'it depends on the arguments, which are not known';
    case 'failed':
      return `its condition could not be evaluated: ${finding.error}`;
  }
}
