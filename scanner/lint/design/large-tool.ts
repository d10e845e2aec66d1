import { figure } from '../../../core/text/figures.js';
import { type DesignRule, eachTool } from './rule.js';

const FINE = 1000;

export const largeTool: DesignRule = {
  id: 'large-tool',
  dimension: 'contextCost',
  severity: 'low',
  points: 40,
  reason: 'One long definition crowds out the conversation and buries what matters in it.',
  fix: 'Move long examples and reference text into a resource, or split the tool.',
  check: eachTool(({ tokens }) =>
    tokens > FINE
      ? `The definition takes about ${figure(tokens)} tokens; the budget is ${figure(FINE)}.`
      : undefined,
  ),
};
