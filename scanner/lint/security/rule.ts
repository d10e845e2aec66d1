import { type LintSeverity, severityRank } from '../../../core/model/lint.js';

/** One string of a definition: a value or a key. */
export interface Passage {
  readonly raw: string;
  /** See `readingsOf`. */
  readonly plain: string;
  /** True for the definition's own name. */
  readonly isName: boolean;
  /** Whether the same server offers something by this lower-case name. */
  readonly isSibling: (name: string) => boolean;
}

export interface Suspicion {
  readonly severity: LintSeverity;
  /** Finishes the sentence "The description …". */
  readonly claim: string;
  readonly evidence: string;
}

export interface RuleText {
  readonly id: string;
  readonly reason: string;
  readonly fix: string;
}

export interface SecurityRule extends RuleText {
  /** The worst that the passage shows. Takes time linear in its length. */
  readonly check: (passage: Passage) => Suspicion | undefined;
}

/** The first of the most serious. */
export function worst(suspicions: Iterable<Suspicion | undefined>): Suspicion | undefined {
  let found: Suspicion | undefined;
  for (const next of suspicions) {
    if (next?.severity === 'high') return next;
    if (next && isWorse(next, found)) found = next;
  }
  return found;
}

export function isWorse(next: Suspicion, known: Suspicion | undefined): boolean {
  return !known || severityRank(next.severity) > severityRank(known.severity);
}
