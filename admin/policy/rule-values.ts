import type { Rule, RuleException } from '../../core/model/policy.js';
import { numberOf } from '../components/typed-number.js';

const NUMBERS = ['safetyBelow', 'rememberMinutes', 'calls', 'seconds'] as const;
export type NumberKey = (typeof NUMBERS)[number];

const EFFECT_OF_KEY: Readonly<Record<string, Rule['effect']>> = {
  approvers: 'approve',
  rememberMinutes: 'confirm',
  calls: 'limit',
  seconds: 'limit',
  per: 'limit',
};

/** A rule while it is typed. It keeps the keys that the form has no field for. */
export type RuleValues = Omit<Rule, NumberKey> & Partial<Record<NumberKey, number | string>>;

function withoutBlanks(values: RuleValues | RuleException): Record<string, unknown> {
  // An empty `per` means one allowance for all.
  const isBlank = (key: string, value: unknown): boolean =>
    value === '' || (Array.isArray(value) && value.length === 0 && key !== 'per');
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => !isBlank(key, value)));
}

/** What is sent. */
export function ruleOf(values: RuleValues): object {
  const except = values.except?.map(withoutBlanks) as RuleException[] | undefined;
  const rule = withoutBlanks({ ...values, except });
  for (const key of NUMBERS) {
    const typed = rule[key];
    if (typeof typed === 'string') rule[key] = numberOf(typed);
  }
  for (const [key, effect] of Object.entries(EFFECT_OF_KEY)) if (values.effect !== effect) delete rule[key];
  return { ...rule, id: values.id.trim() };
}
