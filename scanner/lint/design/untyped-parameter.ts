import { hasKeyword } from '../parameters.js';
import { type DesignRule, eachParameter } from './rule.js';

export const untypedParameter: DesignRule = {
  id: 'untyped-parameter',
  dimension: 'schemaClarity',
  severity: 'low',
  points: 25,
  reason: 'With no type, a model may send a number as a string, or JSON inside one.',
  fix: 'Give each parameter a type.',
  check: eachParameter(
    'No type for',
    (parameter) =>
      parameter.isTopLevel && !hasKeyword(parameter, 'type', 'enum', 'const', 'properties', 'items'),
  ),
};
