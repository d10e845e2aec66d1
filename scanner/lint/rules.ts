import type { LintCategory } from '../../core/model/lint.js';
import { DESIGN_RULES } from './design/rules.js';
import { oversizedDefinition } from './security/oversized-definition.js';
import type { RuleText } from './security/rule.js';
import { SECURITY_RULES } from './security/rules.js';

export interface RuleSummary extends RuleText {
  readonly category: LintCategory;
}

/** Every rule, as reports describe it. */
export const LINT_RULES: readonly RuleSummary[] = [
  ...[...SECURITY_RULES, oversizedDefinition].map(({ id, reason, fix }) => ({
    id,
    category: 'security' as const,
    reason,
    fix,
  })),
  ...DESIGN_RULES.map(({ id, reason, fix }) => ({ id, category: 'design' as const, reason, fix })),
];
