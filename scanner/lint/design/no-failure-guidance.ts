import { oneOf, phrases } from '../text/phrases.js';
import { type DesignRule, eachTool } from './rule.js';

const SPEAKS_OF_FAILURE = phrases(
  oneOf(
    `errors?, fail(?:s|ed|ure|ures|ing)?, raises?, throws?, exceptions?, retry, retries, invalid, not found, rate[ -]limit(?:s|ed)?, times? out, timeouts?, rejected, rejects, refuse[sd], denied, unavailable, fall(?:s )?back, otherwise, erreur, fehler, erro`,
  ),
  `(?:if|when) (?:no|none|nothing)`,
  `(?:does not|doesn't) exist`,
  `(?:empty|null) ~2 (?:if|when)`,
  '错误|失败|异常|失敗|エラー|ошибк',
);

export const noFailureGuidance: DesignRule = {
  id: 'no-failure-guidance',
  dimension: 'descriptions',
  severity: 'low',
  points: 30,
  reason: 'When a call fails, a model must know whether to retry, adjust or stop.',
  fix: 'Say how the tool fails and what to do then.',
  check: eachTool(({ description }) =>
    description === '' || SPEAKS_OF_FAILURE.test(description)
      ? undefined
      : 'The description does not say what happens when the call fails.',
  ),
};
