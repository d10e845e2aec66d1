import type { RuleText, Suspicion } from './rule.js';

/** More than most models' whole context. Screening stops here, so that one definition cannot stall a gateway. */
export const MAX_CHARACTERS = 1_000_000;

export const oversizedDefinition: RuleText = {
  id: 'oversized-definition',
  reason: 'Text that is too long to screen could hold anything.',
  fix: 'Move the bulk of it into a resource.',
};

export function oversized(evidence: string): Suspicion {
  return { severity: 'high', claim: 'takes the definition past a million characters', evidence };
}
