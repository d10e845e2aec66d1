import { isObject } from '../../../core/json/value.js';
import { oneOf, phrases } from '../text/phrases.js';
import { type DesignRule, eachTool } from './rule.js';

const STATES_RESULT = phrases(
  oneOf(
    `return(?:s|ed|ing)?, outputs?, responds?, response, results?, yields?, produces?, gives, provides, including, includes, (?:a|the) list of, as (?:json|markdown|text|csv), devuelve, retorna, renvoie, retourne, liefert`,
  ),
  '返回|输出|返す|返し|возвраща',
);

export const noReturnDescription: DesignRule = {
  id: 'no-return-description',
  dimension: 'descriptions',
  severity: 'low',
  points: 30,
  reason: 'A model that does not know what comes back cannot plan its next step.',
  fix: 'Add a sentence that starts "Returns", or an outputSchema.',
  check: eachTool(({ description, definition }) =>
    description === '' || isObject(definition.outputSchema) || STATES_RESULT.test(description)
      ? undefined
      : 'Neither the description nor an outputSchema says what comes back.',
  ),
};
