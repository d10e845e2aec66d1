import { quoted } from '../../../core/text/printable.js';
import { type DesignRule, eachTool } from './rule.js';

const VALID = /^[\w.-]{1,128}$/;

export const invalidName: DesignRule = {
  id: 'invalid-name',
  dimension: 'naming',
  severity: 'medium',
  points: 100,
  reason: 'Clients and model APIs refuse names outside the protocol’s alphabet.',
  fix: 'Use 1 to 128 ASCII letters, digits, underscores, hyphens and dots.',
  check: eachTool(({ name }) => {
    if (name === '') return 'The tool has no name.';
    return VALID.test(name) ? undefined : `The name ${quoted(name)} is not one that the protocol allows.`;
  }),
};
