import { figure } from '../../../core/text/figures.js';
import { type DesignRule, overrun } from './rule.js';

const FINE = 4000;
const WORST = 40_000;

export const largeManifest: DesignRule = {
  id: 'large-manifest',
  dimension: 'contextCost',
  severity: 'medium',
  points: 100,
  reason: 'Every definition is sent with every request, whether or not a tool is called.',
  fix: 'Trim the largest tools, or let users switch groups of tools off.',
  check: ({ tokens }) =>
    tokens <= FINE
      ? []
      : [
          {
            message: `The manifest adds about ${figure(tokens)} tokens to every request; the budget is ${figure(FINE)}.`,
            extent: overrun(tokens, FINE, WORST),
          },
        ],
};
