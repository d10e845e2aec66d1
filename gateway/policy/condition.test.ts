import { expect, test } from 'vitest';
import { RawJson } from '../../core/json/value.js';
import { argumentsOf } from './arguments.js';
import { ConditionCompiler } from './condition.js';

const compile = (source) => new ConditionCompiler().compile(source);
const evaluate = (source, json) =>
  compile(source)({ user: 'u', groups: ['staff'], server: 's', tool: 't' }, argumentsOf(new RawJson(json)));

test.each([
  ['args.n > 100', '{"n":100.50}', true],
  ['args.n == 1000', '{"n":1e3}', true],
  ['args.constructor == null', '{"constructor":null}', true],
  ['has(args.force) && args.force', '{}', false],
  ['args.?force.orValue(false)', '{}', false],
  ['"staff" in groups && user + server + tool == "ust"', '{}', true],
  [
    'args.paths.exists(path, path.matches("^/etc/") || path.matches(r"\\.env$"))',
    '{"paths":["/tmp/a","b/.env"]}',
    true,
  ],
  ['args.text == "a.matches(b)" && args.text.matches("matches")', '{"text":"a.matches(b)"}', true],
  ['args.text.matches("^(a+)+$")', `{"text":"${'a'.repeat(200)}!"}`, false],
])('%s on %s is %s', (source, json, expected) => {
  expect(evaluate(source, json)).toBe(expected);
});

test.each([
  ['args.n == 9007199254740992', '{"n":9007199254740993}'],
  ['args.n != 1', '{"n":1.00000000000000000001}'],
  ['args.a.n > 1', '{"a":{"n":1e400}}'],
  ['args.ids[0] > 1', '{"ids":[12345678901234567000]}'],
  ['5.0 in args.ids', '{"ids":[5.00000000000000000001]}'],
  ['args.ids.exists(id, id == 5)', '{"ids":[5.00000000000000000001]}'],
])('%s fails on %s, which a double cannot hold', (source, json) => {
  expect(() => evaluate(source, json)).toThrow('cannot be held exactly');
});

test.each([
  ['args.amount > 100', '{"amount":1,"Amount":999}'],
  ['has(args.force)', '{"FORCE":true}'],
])('%s fails on %s, which a server that ignores case would read differently', (source, json) => {
  expect(() => evaluate(source, json)).toThrow('another letter case');
});

test('a condition that gives no truth value fails, and so does one that would take minutes', () => {
  expect(() => evaluate('args.n', '{"n":1}')).toThrow('neither true nor false');
  const numbers = (from) => Array.from({ length: 200_000 }, (_, index) => from + index);
  expect(() =>
    evaluate('args.a.exists(x, x in args.b)', JSON.stringify({ a: numbers(0), b: numbers(1e6) })),
  ).toThrow('timed out');
});

test.each([
  ['arg.n > 1', 'Unknown variable: arg'],
  ['size(user)', 'true or false is needed'],
  ['args.a.all(x, x.exists(y, y > 1))', 'a loop inside a loop'],
  ['args.a.matches(args.b)', 'a pattern in quotes'],
  ['args.a.matches("(")', 'missing closing )'],
])('%s is refused when it is loaded', (source, message) => {
  expect(() => compile(source)).toThrow(message);
});
