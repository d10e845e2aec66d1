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

function microseconds(count, kinds) {
  const rules = Array.from({ length: count - 1 }, (_, index) => ({
    id: `r${index}`,
    effect: 'deny',
    ...kinds[index % kinds.length](index),
  }));
  const policy = compilePolicy({ rules: [...rules, { id: 'everyone', effect: 'allow' }] });
  const repeats = 500_000 / count;
  const rounds = Array.from({ length: 9 }, () => {
    const began = performance.now();
    for (let done = 0; done < repeats; done++) {
      if (decide(policy, { ...FACTS, args: argumentsOf(ARGS) }, 0).effect !== 'allow')
        throw new Error('A wrong decision');
    }
    return ((performance.now() - began) * 1000) / repeats;
  });
  return median(rounds);
}

const hundred = microseconds(100, KINDS);
report('100 rules, a quarter with conditions', hundred, ' µs', 100);
report('100 rules, all with conditions', microseconds(100, KINDS.slice(3)), ' µs', 100);
report('1,000 rules against 100', microseconds(1000, KINDS) / hundred, ' times', 10);
