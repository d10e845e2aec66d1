import { type DesignRule, eachTool } from './rule.js';

export const noRequiredParameters: DesignRule = {
  id: 'no-required-parameters',
  dimension: 'schemaClarity',
  severity: 'low',
  points: 25,
  reason: 'If everything is optional, nothing shows which arguments make a call meaningful.',
  fix: 'List what the tool needs in "required", or write "required": [] if it needs nothing.',
  check: eachTool(({ parameters, saysWhatIsRequired }) =>
    parameters.length === 0 || saysWhatIsRequired
      ? undefined
      : 'The tool has parameters, and does not say which are required.',
  ),
};
