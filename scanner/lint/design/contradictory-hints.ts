import { HINTS } from '../../../core/model/policy.js';
import { type DesignRule, eachTool } from './rule.js';

export const contradictoryHints: DesignRule = {
  id: 'contradictory-hints',
  dimension: 'safetySemantics',
  severity: 'medium',
  points: 50,
  reason: 'Clients disagree on which of two clashing hints to believe.',
  fix: 'Make each hint true or false, and never both read-only and destructive.',
  check: eachTool(({ annotations }) => {
    const illTyped = HINTS.find((hint) => typeof (annotations[hint] ?? false) !== 'boolean');
    if (illTyped) return `${illTyped} is neither true nor false.`;
    return annotations.readOnlyHint === true && annotations.destructiveHint === true
      ? 'The tool is marked both read-only and destructive.'
      : undefined;
  }),
};
