import { figure } from '../../../core/text/figures.js';
import { type DesignRule, overrun } from './rule.js';

const FINE = 20;
const WORST = 100;

export const tooManyTools: DesignRule = {
  id: 'too-many-tools',
  dimension: 'toolSurface',
  severity: 'medium',
  points: 100,
  reason: 'The more tools there are, the more often a model picks the wrong one.',
  fix: 'Merge tools that serve one task, or split the server.',
  check: ({ tools }) =>
    tools.length <= FINE
      ? []
      : [
          {
            message: `The manifest has ${figure(tools.length)} tools; the budget is ${FINE}.`,
            extent: overrun(tools.length, FINE, WORST),
          },
        ],
};
