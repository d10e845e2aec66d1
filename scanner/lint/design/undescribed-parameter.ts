import { hasKeyword, type Parameter } from '../parameters.js';
import { type DesignRule, eachParameter } from './rule.js';

/** A wrapper such as `params` is explained by its members, and a member by the parameter that holds it. */
function isUndescribed(parameter: Parameter): boolean {
  return (
    parameter.isTopLevel &&
    parameter.description === '' &&
    !hasKeyword(parameter, 'const') &&
    !parameter.hasDescribedMembers
  );
}

export const undescribedParameter: DesignRule = {
  id: 'undescribed-parameter',
  dimension: 'schemaClarity',
  severity: 'medium',
  points: 50,
  reason: 'A model guesses an undescribed parameter’s meaning from its name.',
  fix: 'Give each parameter a description, with its unit or format.',
  check: eachParameter('No description for', isUndescribed),
};
