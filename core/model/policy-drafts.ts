import type { Rule } from './policy.js';

export interface PolicyProblem {
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** What the gateway makes of a policy that is not saved. */
export interface DraftCheck {
  readonly problems: readonly PolicyProblem[];
  /** In the order in which they are written. Null where there are problems. */
  readonly rules: readonly Rule[] | null;
}
