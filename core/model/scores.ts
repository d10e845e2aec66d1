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
