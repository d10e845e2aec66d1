import fc from 'fast-check';
import { expect, test } from 'vitest';
import { argumentsOf } from './arguments.js';
import { compilePolicy } from './compile.js';
import { decide, EFFECTS, ruleIds } from './decide.js';
import { RateLimits } from './rate-limits.js';

const SEEDED = { seed: 1, numRuns: 400 };
const NOW = Date.parse('2027-01-01T12:00:00Z');

const some = (...values) => fc.subarray(values, { minLength: 1 });
const rarely = (value) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, value);
const rule = fc.record({
  effect: fc.constantFrom('allow', 'allow', 'confirm', 'approve', 'deny'),
  monitor: rarely(fc.constant(true)),
  tools: rarely(some('read', 'wipe')),
  groups: rarely(some('staff', 'guests')),
  safetyBelow: rarely(fc.constantFrom(50, 80)),
  when: rarely(fc.constant('args.n > 1')),
  except: rarely(
    fc.constantFrom('2026-12-31', '2027-01-01').map((until) => [{ tools: ['read'], reason: 'test', until }]),
  ),
});
const rules = fc
  .array(rule, { maxLength: 6 })
  .map((drawn) => drawn.map((each, index) => ({ ...each, id: `r${index}` })));
const call = fc.record({
  tool: fc.constantFrom('read', 'wipe'),
  groups: fc.subarray(['staff', 'guests']),
  safety: fc.option(
    fc.constantFrom(49, 50, 80).map((score) => ({ score })),
    { nil: undefined },
  ),
  n: fc.constantFrom(1, 2, 'text', undefined),
});

const factsOf = ({ n, ...rest }) => ({
  user: 'u',
  server: 's',
  method: 'tools/call',
  sandboxed: true,
  ...rest,
  args: argumentsOf({ n }),
});
const verdictOf = (list, facts) => decide(compilePolicy({ rules: list }), facts, NOW);
const effectOf = (list, drawn) => verdictOf(list, factsOf(drawn)).effect;
const strictness = (effect) => EFFECTS.indexOf(effect);

/** The semantics once more, slowly and obviously. */
function model(list, { tool, groups, safety, n }) {
  const matching = list
    .filter((each) => !each.monitor)
    .filter((each) => each.tools?.includes(tool) ?? true)
    .filter((each) => each.groups?.some((group) => groups.includes(group)) ?? true)
    .filter((each) => each.safetyBelow === undefined || safety?.score < each.safetyBelow)
    .filter((each) => !(each.except?.[0].until === '2027-01-01' && tool === 'read'));
  if (matching.some(({ when }) => when && typeof n !== 'number')) return 'deny';
  const effects = matching.filter(({ when }) => !when || n > 1).map(({ effect }) => effect);
  return effects.includes('allow') ? EFFECTS.findLast((effect) => effects.includes(effect)) : 'deny';
}

const law = (name, arbitraries, holds) => [name, fc.property(...arbitraries, holds)];

test.each([
  law(
    'the engine agrees with the model',
    [rules, call],
    (list, drawn) => effectOf(list, drawn) === model(list, drawn),
  ),
  law(
    'nothing passes without an allow',
    [rules, call],
    (list, drawn) =>
      effectOf(
        list.filter(({ effect }) => effect !== 'allow'),
        drawn,
      ) === 'deny',
  ),
  law(
    'a deny always wins',
    [rules, call],
    (list, drawn) => effectOf([...list, { id: 'no', effect: 'deny' }], drawn) === 'deny',
  ),
  law('order changes neither the effect nor the rules named', [rules, call], (list, drawn) => {
    const [forwards, backwards] = [list, list.toReversed()].map((each) => verdictOf(each, factsOf(drawn)));
    return forwards.effect === backwards.effect && ruleIds(forwards).join() === ruleIds(backwards).join();
  }),
  law(
    'duplicates change nothing',
    [rules, call],
    (list, drawn) => effectOf([...list, ...list], drawn) === effectOf(list, drawn),
  ),
  law('only an allow can make a decision milder', [rules, rule, call], (list, added, drawn) => {
    fc.pre(added.effect !== 'allow');
    return (
      strictness(effectOf([...list, { ...added, id: 'added' }], drawn)) >= strictness(effectOf(list, drawn))
    );
  }),
  law(
    'a rule in monitor mode changes nothing, even when it fails',
    [rules, rule, call],
    (list, added, drawn) => {
      return effectOf([...list, { ...added, id: 'added', monitor: true }], drawn) === effectOf(list, drawn);
    },
  ),
  law(
    'an error never allows, whatever the effect of its rule',
    [rules, rule, call],
    (list, { effect }, drawn) => {
      return (
        effectOf(
          [...list, { id: 'all', effect: 'allow' }, { id: 'broken', effect, when: 'args.absent == 1' }],
          drawn,
        ) === 'deny'
      );
    },
  ),
  law('a tool that can be called with some arguments is listed', [rules, call], (list, drawn) => {
    return (
      effectOf(list, drawn) === 'deny' ||
      verdictOf(list, { ...factsOf(drawn), args: undefined }).effect !== 'deny'
    );
  }),
])('%s', (_name, property) => {
  expect(() => fc.assert(property, SEEDED)).not.toThrow();
});

test('a resource needs the approvers of each of its spellings', () => {
  const guarded = ['finance', 'team'].map((id) => ({
    id,
    effect: 'approve',
    resources: [`file:///${id}/*`],
  }));
  const verdict = verdictOf([{ id: 'all', effect: 'allow' }, ...guarded], {
    resource: 'file:///team/../finance/x',
  });
  expect(ruleIds(verdict).sort()).toEqual(['finance', 'team']);
});

test('a rate limit lets a call through exactly when its window has room', () => {
  const limit = [{ id: 'limit', effect: 'limit', calls: 3, seconds: 1 }];
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(600), fc.constantFrom('a', 'b')), { maxLength: 60, size: 'max' }),
      (arrivals) => {
        const [limits, sent] = [new RateLimits(), []];
        let now = 0;
        for (const [gap, user] of arrivals) {
          now += gap;
          const hasRoom =
            sent.filter((earlier) => earlier.user === user && earlier.now > now - 1000).length < 3;
          expect(limits.exceeded(limit, { user }, now).length === 0).toBe(hasRoom);
          if (hasRoom) limits.count(limit, { user }, now);
          if (hasRoom) sent.push({ user, now });
        }
      },
    ),
    SEEDED,
  );
});

test('a decision does not depend on what was decided before it', () => {
  const named = fc.tuple(rule, fc.record({ users: rarely(some('u', 'v')), servers: rarely(some('s', 't')) }));
  const namedCall = fc.tuple(
    call,
    fc.record({ user: fc.constantFrom('u', 'v'), server: fc.constantFrom('s', 't') }),
  );
  fc.assert(
    fc.property(fc.array(named), fc.array(namedCall, { minLength: 20 }), (drawn, calls) => {
      const list = drawn.map(([each, names], index) => ({ ...each, ...names, id: `r${index}` }));
      const used = compilePolicy({ rules: list });
      for (const [each, { user, server }] of calls) {
        const concerning = list.filter(
          ({ users, servers }) => (users?.includes(user) ?? true) && (servers?.includes(server) ?? true),
        );
        expect(decide(used, factsOf({ ...each, user, server }), NOW).effect).toBe(model(concerning, each));
      }
    }),
    { ...SEEDED, numRuns: 100 },
  );
});
