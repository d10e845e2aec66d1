import { type DesignRule, eachTool } from './rule.js';

export const noAnnotations: DesignRule = {
  id: 'no-annotations',
  dimension: 'safetySemantics',
  severity: 'medium',
  points: 50,
  reason: 'Without hints a client cannot tell a read from a deletion, so it asks about everything.',
  fix: 'Set readOnlyHint, and destructiveHint on tools that write.',
  check: eachTool(({ annotations }) =>
    typeof annotations.readOnlyHint === 'boolean' || typeof annotations.destructiveHint === 'boolean'
      ? undefined
      : 'The tool has neither readOnlyHint nor destructiveHint.',
  ),
};
