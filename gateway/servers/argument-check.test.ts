import { expect, test } from 'vitest';
import { compileArgumentCheck } from './argument-check.js';

const withProperty = (a, more = {}) => compileArgumentCheck({ type: 'object', properties: { a }, ...more });

test('the declared dialect is used', () => {
  const draft7 = withProperty(
    { items: [{ type: 'string' }] },
    { $schema: 'http://json-schema.org/draft-07/schema#' },
  );
  expect(draft7.problemWith({ a: [1] })).toBe('a/0 must be string');
  expect(withProperty({ prefixItems: [{ type: 'string' }] }).problemWith({ a: [1] })).toBe(
    'a/0 must be string',
  );
});

test('patterns as real servers write them work', () => {
  for (const pattern of ['^(?!x)\\w+$', '^[a-w\\_\\-]+\\-?$']) {
    expect(withProperty({ pattern }).problemWith({ a: 'abc' })).toBeUndefined();
    expect(withProperty({ pattern }).problemWith({ a: 'xyz' })).toContain('must match');
  }
});

test('a schema that would run for hours refuses the call instead', () => {
  expect(withProperty({ pattern: '^(a+)+$' }).problemWith({ a: `${'a'.repeat(60)}!` })).toContain(
    'too much work',
  );
  const twice = (level) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` })) });
  const $defs = {
    ...Object.fromEntries(Array.from({ length: 50 }, (_, level) => [level, twice(level)])),
    50: { minLength: 1 },
  };
  expect(withProperty({ $ref: '#/$defs/0' }, { $defs }).problemWith({ a: 'x' })).toContain('too much work');
});

test('a schema that cannot be compiled is a finding, and leaves the tool callable', () => {
  const check = withProperty({ $ref: 'other.json' });
  expect(check.unusable).toContain('other.json');
  expect(check.problemWith({ a: 1 })).toBeUndefined();
});
