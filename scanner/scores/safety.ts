import {
  SAFETY_FLAGS,
  type SafetyFlag,
  type SafetyFlagId,
  type SafetyScore,
} from '../../core/model/scores.js';
import type { SafetyFacts } from './safety-facts.js';
import { FLAG_RULES } from './safety-flags.js';

/** Raise this whenever the same facts would get a different score. */
const FORMULA_VERSION = 1;

export function bandOf(score: number): SafetyScore['band'] {
  if (score >= 80) return 'safe';
  return score >= 50 ? 'caution' : 'risk';
}

function scoreWith(flags: readonly SafetyFlagId[]): number {
  const charged = flags.includes('abandoned') ? flags.filter((id) => id !== 'stale') : flags;
  return Math.max(
    0,
    charged.reduce((score, id) => score - FLAG_RULES[id].penalty, 100),
  );
}

export function safetyScore(facts: SafetyFacts, now: Date): SafetyScore {
  const flags: SafetyFlag[] = [];
  const unknown: SafetyFlagId[] = [];
  for (const id of SAFETY_FLAGS) {
    const { penalty, judge } = FLAG_RULES[id];
    const evidence = judge(facts, now);
    if (evidence === undefined) unknown.push(id);
    else if (evidence !== null) flags.push({ id, penalty, evidence });
  }

  const raised = flags.map((flag) => flag.id);
  const score = scoreWith(raised);
  return {
    score,
    floor: scoreWith([...raised, ...unknown]),
    band: bandOf(score),
    flags,
    unknown,
    formulaVersion: FORMULA_VERSION,
    scoredAt: now.toISOString(),
  };
}
