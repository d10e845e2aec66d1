// The cost of one decision, by the number of rules.
import { RawJson } from '../../core/json/value.js';
import { argumentsOf } from '../../gateway/policy/arguments.js';
import { compilePolicy } from '../../gateway/policy/compile.js';
import { decide } from '../../gateway/policy/decide.js';
import { median, report } from './measure.js';

const ARGS = new RawJson('{"amount":42,"path":"/workspace/notes/today.md"}');
const FACTS = {
  user: 'caller',
  groups: ['staff'],
  method: 'tools/call',
  server: 'files',
  sandboxed: true,
  tool: 'read_file',
  risk: 'read',
};

/** No rule applies, so none ends early on a verdict; each condition is evaluated. */
const KINDS = [
  (index) => ({ servers: ['files'], tools: [`move_${index}*`] }),
  (index) => ({ tools: ['read_*'], groups: [`team-${index}`] }),
  () => ({ risk: ['read'], safetyBelow: 50 }),
  (index) => ({ servers: ['files'], when: `args.amount > ${100 + index}` }),
];

function policyOf(count, kinds) {
  const rules = Array.from({ length: count - 1 }, (_, index) => ({
    id: `r${index}`,
    effect: 'deny',
    ...kinds[index % kinds.length](index),
  }));
  return compilePolicy({ rules: [...rules, { id: 'everyone', effect: 'allow' }] });
}

function microseconds(policy) {
  const repeats = 500_000 / policy.length;
  const began = performance.now();
  for (let done = 0; done < repeats; done++) {
    if (decide(policy, { ...FACTS, args: argumentsOf(ARGS) }, 0).effect !== 'allow')
      throw new Error('A wrong decision');
  }
  return ((performance.now() - began) * 1000) / repeats;
}

// In turns, so that the compiler has warmed to all alike.
const policies = [policyOf(100, KINDS), policyOf(100, KINDS.slice(3)), policyOf(1000, KINDS)];
const rounds = Array.from({ length: 15 }, () => policies.map(microseconds));
const [hundred, conditions, thousand] = policies.map((_, index) =>
  median(rounds.map((round) => round[index])),
);
report('100 rules, a quarter with conditions', hundred, ' µs', 100);
report('100 rules, all with conditions', conditions, ' µs', 100);
report('1,000 rules against 100', thousand / hundred, ' times', 10);
