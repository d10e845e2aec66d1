import { asObject, isArray } from '../../../core/json/value.js';
import { formsOf } from '../parameters.js';
import { type DesignRule, eachTool } from './rule.js';

export const noRequiredParameters: DesignRule = {
  id: 'no-required-parameters',
  dimension: 'schemaClarity',
  severity: 'low',
  points: 25,
  reason: 'If everything is optional, nothing shows which arguments make a call meaningful.',
  fix: 'List what the tool needs in "required", or write "required": [] if it needs nothing.',
  check: eachTool(({ definition, parameters }) => {
    const schema = asObject(definition.inputSchema) ?? {};
    const declared = formsOf(schema, schema).some(({ required }) => isArray(required));
    return parameters.length === 0 || declared
      ? undefined
      : 'The tool has parameters, and does not say which are required.';
  }),
};
