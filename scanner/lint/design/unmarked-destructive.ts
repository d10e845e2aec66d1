import { IRREVERSIBLE_VERBS, verbOf } from './verbs.js';
import { type DesignRule, eachTool } from './rule.js';

export const unmarkedDestructive: DesignRule = {
  id: 'unmarked-destructive',
  dimension: 'safetySemantics',
  severity: 'medium',
  points: 50,
  reason: 'Many clients ask before a deletion, a payment or a message only if a hint tells them to.',
  fix: 'Set destructiveHint to true, and readOnlyHint to false.',
  check: eachTool(({ words, annotations }) => {
    const verb = verbOf(words);
    if (verb === undefined || !IRREVERSIBLE_VERBS.has(verb)) return undefined;
    if (annotations.readOnlyHint === true)
      return `The name says "${verb}", but the tool is marked read-only.`;
    return annotations.destructiveHint === true
      ? undefined
      : `The name says "${verb}", but destructiveHint is not true.`;
  }),
};
