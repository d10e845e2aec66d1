import { QUALITY_SIGNALS, type QualityPart, type QualityScore } from '../../core/model/scores.js';
import { DEFAULT_POPULARITY_SCALE, type PopularityScale } from './popularity-scale.js';
import { type QualityFacts, qualityParts } from './quality-parts.js';

/** Raise this whenever the same facts would get a different score. */
const FORMULA_VERSION = 1;

type Signals = QualityScore['signals'];

const WEIGHTS: Signals = { popularity: 30, freshness: 20, completeness: 20, compliance: 20, community: 10 };

/** Whole numbers, so that the score can be worked out again from the signals as they are shown. */
function signalsOf(parts: readonly QualityPart[], pointsOf: (part: QualityPart) => number): Signals {
  const totals = QUALITY_SIGNALS.map((signal) => {
    const own = parts.filter((part) => part.signal === signal);
    return [signal, Math.round(own.reduce((sum, part) => sum + pointsOf(part), 0))];
  });
  return Object.fromEntries(totals) as Signals;
}

function blend(signals: Signals): number {
  return Math.round(
    QUALITY_SIGNALS.reduce((sum, signal) => sum + signals[signal] * WEIGHTS[signal], 0) / 100,
  );
}

export function qualityScore(
  facts: QualityFacts,
  now: Date,
  scale: PopularityScale = DEFAULT_POPULARITY_SCALE,
): QualityScore {
  const parts = qualityParts(facts, scale, now);
  const signals = signalsOf(parts, ({ points }) => points ?? 0);
  return {
    score: blend(signals),
    ceiling: blend(signalsOf(parts, ({ points, maximum }) => points ?? maximum)),
    signals,
    weights: WEIGHTS,
    parts,
    complianceVerified: facts.listed !== undefined,
    formulaVersion: FORMULA_VERSION,
    scoredAt: now.toISOString(),
  };
}
