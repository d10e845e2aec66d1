import { type DesignRule, eachTool } from './rule.js';

export const missingDescription: DesignRule = {
  id: 'missing-description',
  dimension: 'descriptions',
  severity: 'medium',
  points: 100,
  reason: 'With no description, a model has only the name to go on.',
  fix: 'Say what the tool does, when to use it and what comes back.',
  check: eachTool(({ description }) => (description === '' ? 'The tool has no description.' : undefined)),
};
