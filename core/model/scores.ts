export const SAFETY_BANDS = ['safe', 'caution', 'risk', 'unscored'] as const;
export type SafetyBand = (typeof SAFETY_BANDS)[number];

export const SAFETY_FLAGS = [
  'deprecated',
  'install-script-risk',
  'archived',
  'abandoned',
  'possible-typosquat',
  'no-repository',
  'stale',
  'no-license',
  'no-install-command',
  'unverified-publisher',
  'low-adoption',
] as const;
export type SafetyFlagId = (typeof SAFETY_FLAGS)[number];

export interface SafetyFlag {
  readonly id: SafetyFlagId;
  readonly penalty: number;
  /** The fact that raised it, as a sentence. */
  readonly evidence: string;
}

export interface SafetyScore {
  readonly score: number;
  /** The score if every flag under `unknown` applied too. */
  readonly floor: number;
  readonly band: Exclude<SafetyBand, 'unscored'>;
  readonly flags: readonly SafetyFlag[];
  /** Flags that could not be judged, because their facts were never seen. They are not charged. */
  readonly unknown: readonly SafetyFlagId[];
  readonly formulaVersion: number;
  /** ISO 8601. */
  readonly scoredAt: string;
}

export const QUALITY_SIGNALS = [
  'popularity',
  'freshness',
  'completeness',
  'compliance',
  'community',
] as const;
export type QualitySignal = (typeof QUALITY_SIGNALS)[number];

/** One measure within a signal, such as stars within popularity. */
export interface QualityPart {
  readonly id: string;
  readonly signal: QualitySignal;
  /** Out of `maximum`. Null where its fact was never seen. */
  readonly points: number | null;
  readonly maximum: number;
  readonly evidence: string;
}

export interface QualityScore {
  readonly score: number;
  /** The score if every part that was never seen earned its maximum. */
  readonly ceiling: number;
  /** Each from 0 to 100. */
  readonly signals: Readonly<Record<QualitySignal, number>>;
  /** Each signal's share of the score, in percent. */
  readonly weights: Readonly<Record<QualitySignal, number>>;
  readonly parts: readonly QualityPart[];
  /** False until the server has been listed. Until then, low compliance says nothing about it. */
  readonly complianceVerified: boolean;
  readonly formulaVersion: number;
  /** ISO 8601. */
  readonly scoredAt: string;
}
