import type { LintDimension, LintGrade, LintReport } from '../../core/model/lint.js';
import type { DesignRule, Flaw } from './design/rule.js';

/** In percent. */
export const WEIGHTS: Readonly<Record<LintDimension, number>> = {
  contextCost: 15,
  toolSurface: 15,
  naming: 10,
  descriptions: 20,
  schemaClarity: 20,
  safetySemantics: 20,
};

const LOWEST_SCORES = [
  ['A', 90],
  ['B', 80],
  ['C', 70],
  ['D', 60],
] as const;

/** A manifest that the gateway would hold does not pass, however well it is designed. */
export const BEST_IF_UNSAFE = 59;

/** The part of a rule's points lost for breaking it at all, so that many sound tools cannot hide a bad one. */
const FIRST_FLAW = 0.25;

export interface Verdict {
  readonly rule: DesignRule;
  readonly flaws: readonly Flaw[];
}

export function scoreOf(
  verdicts: readonly Verdict[],
  toolCount: number,
  isUnsafe: boolean,
): Pick<LintReport, 'score' | 'grade' | 'dimensions'> {
  const dimensions = { ...WEIGHTS };
  let total = 0;
  for (const dimension of Object.keys(WEIGHTS) as LintDimension[]) {
    const lost = verdicts
      .filter(({ rule }) => rule.dimension === dimension)
      .reduce((sum, verdict) => sum + pointsLost(verdict, toolCount), 0);
    dimensions[dimension] = Math.max(0, Math.round(100 - lost));
    total += dimensions[dimension] * WEIGHTS[dimension];
  }
  const score = Math.min(Math.round(total / 100), isUnsafe ? BEST_IF_UNSAFE : 100);
  return { score, grade: gradeOf(score), dimensions };
}

export function gradeOf(score: number): LintGrade {
  return LOWEST_SCORES.find(([, lowest]) => score >= lowest)?.[0] ?? 'F';
}

function pointsLost({ rule, flaws }: Verdict, toolCount: number): number {
  const share = flaws.filter(({ extent }) => extent === undefined).length / Math.max(1, toolCount);
  const ofTools = share === 0 ? 0 : FIRST_FLAW + (1 - FIRST_FLAW) * share;
  return rule.points * flaws.reduce((sum, { extent = 0 }) => sum + extent, ofTools);
}
