import fc from 'fast-check';
import { expect, test } from 'vitest';
import { policySchema } from '../../core/model/policy.js';
import { SWITCH_EFFECTS } from '../../core/model/server-admin.js';
import { compilePolicy } from '../policy/compile.js';
import { decide } from '../policy/decide.js';
import { accessOf, withoutSwitches, withSwitch } from './tool-switch.js';

const NOW = Date.parse('2030-01-01');
const RISKS = { read: 'read', wipe: 'destructive', wipe_all: 'destructive' };
const call = (tool, server = 'files', user = '') => ({
  user,
  groups: [],
  method: 'tools/call',
  sandboxed: true,
  server,
  tool,
  risk: RISKS[tool],
});
const effectOf = (rules, facts) => decide(compilePolicy(policySchema.parse({ rules })), facts, NOW).effect;

const matchers = fc.record(
  {
    servers: fc.constantFrom(['files'], ['*'], ['wiki']),
    tools: fc.constantFrom(['wipe'], ['wipe*'], ['read']),
    risk: fc.constant(['destructive']),
  },
  { requiredKeys: [], noNullPrototype: true },
);
const exception = fc.record(
  {
    tools: fc.constantFrom(['wipe'], ['*']),
    until: fc.constantFrom('2020-01-01', '2040-01-01'),
    reason: fc.constant('asked for'),
  },
  { noNullPrototype: true },
);
const policies = fc
  .array(
    fc.tuple(
      fc.constantFrom('allow', 'allow', 'confirm', 'approve', 'deny'),
      matchers,
      fc.option(exception, { freq: 2 }),
    ),
    { maxLength: 5 },
  )
  .map((drawn) =>
    drawn.map(([effect, fields, except], index) => ({
      id: `rule-${index}`,
      effect,
      ...fields,
      ...(except && { except: [except] }),
    })),
  );
const moves = fc.array(fc.tuple(fc.constantFrom(...Object.keys(RISKS)), fc.constantFrom(...SWITCH_EFFECTS)), {
  minLength: 1,
  maxLength: 6,
});
const EVERY_CALL = ['files', 'wiki'].flatMap((server) =>
  Object.keys(RISKS).map((tool) => call(tool, server)),
);

test('a switch gives its tool the effect that it shows, changes no other, and can be taken out without a trace', () => {
  fc.assert(
    fc.property(policies, moves, (original, steps) => {
      let rules = original;
      for (const [tool, wanted] of steps) {
        const expected = EVERY_CALL.map((facts) =>
          facts.server === 'files' && facts.tool === tool ? wanted : effectOf(rules, facts),
        );
        rules = withSwitch(rules, call(tool), wanted, NOW);
        expect(EVERY_CALL.map((facts) => effectOf(rules, facts))).toEqual(expected);
        expect(EVERY_CALL.map((facts) => accessOf(rules, facts, NOW).effect)).toEqual(expected);
      }
      expect(withoutSwitches(rules, 'files')).toEqual(original);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('allowing a tool lifts no rule that is about certain people or arguments, and names them', () => {
  const rules = [
    { id: 'staff', effect: 'allow', groups: ['staff'] },
    { id: 'not-guests', effect: 'deny', users: ['guest'] },
    { id: 'large', effect: 'approve', when: 'args.count > 9' },
    { id: 'trial', effect: 'deny', monitor: true },
  ];
  expect(withSwitch(rules, call('wipe'), 'allow', NOW)).toEqual(rules);
  expect(accessOf(rules, call('wipe'), NOW)).toMatchObject({
    effect: 'allow',
    restrictedBy: [],
    variesBy: ['staff', 'not-guests', 'large'],
  });
});

test.each(['wipe*', ' wipe'])('the name %j, which no pattern matches alone, is refused', (tool) => {
  expect(() => withSwitch([], call(tool), 'allow', NOW)).toThrow('write a rule for it');
});

test('a rule of the switch that someone has edited is left as they wrote it', () => {
  const [own] = withSwitch([], call('wipe'), 'deny', NOW);
  const edited = [{ ...own, groups: ['guests'] }];
  expect(withoutSwitches(edited, 'files')).toEqual(edited);
  expect(() => withSwitch(edited, call('read'), 'deny', NOW)).toThrow('which has been edited');
});
