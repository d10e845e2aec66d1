import { type DesignRule, eachTool } from './rule.js';

const FINE = 12;

export const tooManyParameters: DesignRule = {
  id: 'too-many-parameters',
  dimension: 'toolSurface',
  severity: 'low',
  points: 30,
  reason: 'Each further parameter is another chance of a malformed call.',
  fix: 'Drop the parameters that are seldom used, or split the tool.',
  check: eachTool(({ parameters }) => {
    const count = parameters.filter(({ isTopLevel }) => isTopLevel).length;
    return count > FINE ? `The tool takes ${count} parameters; the budget is ${FINE}.` : undefined;
  }),
};
