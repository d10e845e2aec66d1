import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkDraft, rulesOf } from './draft.js';
import { withRule } from './edit-rule.js';
import { STARTER_POLICY } from './starter.js';

const POLICY = `# Reviewed each quarter.
rules:
  - { id: everyone, effect: allow, servers: [files] } # the base

  # Money needs two people.
  - id: refunds
    effect: approve # not confirm
    tools:
      - refund # the old name
      - 'pay_*'
    when: args.amount > 100
`;
const REFUNDS = rulesOf(POLICY)[1];
const problemsIn = (text) => checkDraft(text).problems;

test('changing a rule changes only its own lines, and keeps every comment', () => {
  const rule = {
    ...REFUNDS,
    effect: 'deny',
    tools: ['refund', 'wire'],
    when: undefined,
    groups: ['interns'],
  };
  expect(withRule(POLICY, 'refunds', rule)).toBe(
    POLICY.replace('approve', 'deny')
      .replace("'pay_*'", 'wire')
      .replace('when: args.amount > 100', 'groups: [interns]'),
  );
});

test('a rule is added at the end, and removed with its own comments', () => {
  const added = withRule(POLICY, '', {
    id: 'new',
    effect: 'deny',
    except: [{ users: ['dev'], reason: 'on call' }],
  });
  expect(added).toBe(
    `${POLICY}\n  - id: new\n    effect: deny\n    except:\n      - {users: [dev], reason: on call}\n`,
  );
  expect(withRule(added, 'new', null)).toBe(POLICY);
  expect(withRule(POLICY, 'refunds', null)).toBe(`${POLICY.split('\n').slice(0, 3).join('\n')}\n`);
  expect(() => withRule(POLICY, 'absent', null)).toThrow('no rule "absent"');
});

test('a rule that shares parts through an anchor is never changed with its neighbour', () => {
  const text =
    'rules:\n  - { id: a, effect: deny, tools: &risky [x] }\n  - { id: b, effect: confirm, tools: *risky }\n';
  expect(() => withRule(text, 'a', { id: 'a', effect: 'deny', tools: ['y'] })).toThrow('YAML anchors');
  expect(() => withRule(text, 'a', null)).toThrow('YAML anchors');
  expect(rulesOf(withRule(text, 'b', { id: 'b', effect: 'confirm', tools: ['y'] }))).toMatchObject([
    { tools: ['x'] },
    { tools: ['y'] },
  ]);
});

test('whatever the layout and the values, the edited text reads as the rules that were asked for', () => {
  const layouts = [
    POLICY,
    STARTER_POLICY,
    POLICY.replaceAll('\n', '\r\n'),
    POLICY.replaceAll('\n  ', '\n'),
    POLICY.replaceAll('\n  ', '\n      '),
    JSON.stringify({ rules: rulesOf(POLICY) }, null, 2),
    'rules: []',
  ];
  const word = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom('*', 'true', '1.10', 'a: b', '# c', 'a\nb'),
  );
  const rule = fc.record(
    {
      effect: fc.constantFrom('allow', 'deny'),
      reason: word,
      tools: fc.array(
        word.filter((glob) => glob === glob.trim()),
        { minLength: 1 },
      ),
      monitor: fc.boolean(),
    },
    { requiredKeys: ['effect'] },
  );
  fc.assert(
    fc.property(fc.constantFrom(...layouts), fc.nat(), rule, (text, pick, fields) => {
      const rules = rulesOf(text);
      const index = pick % (rules.length + 1);
      const wanted = { id: 'edited', ...fields };
      const edited = withRule(text, rules[index]?.id ?? '', wanted);
      expect(rulesOf(edited)).toEqual(rules.toSpliced(index, 1, wanted));
      const comments = /# (Reviewed each quarter|the base|Money needs)/g;
      expect(edited.match(comments)).toEqual(text.match(comments));
    }),
    { seed: 10, numRuns: 150 },
  );
});

test("a draft's problems come with their line and column", () => {
  expect(problemsIn(POLICY)).toEqual([]);
  expect(problemsIn(POLICY.replace('tools:', 'tool:'))).toEqual([
    { line: 8, column: 5, message: 'rules[1].tool: unknown key "tool". Did you mean "tools"?' },
  ]);
  expect(problemsIn(POLICY.replace('> 100', '>'))).toMatchObject([{ line: 11, column: 5 }]);

  expect(problemsIn('rules: []\nrules: []')).toEqual([
    { line: 2, column: 1, message: 'the key "rules" appears twice; keep one' },
  ]);
});
