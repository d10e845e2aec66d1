import { expect, test } from 'vitest';
import { parseNpmSpec } from './npm-spec.js';

test.for([
  ['tool', 'tool', 'latest'],
  ['tool@next', 'tool', 'next'],
  ['@team/tool', '@team/tool', 'latest'],
  ['@team/tool@>=1 <2', '@team/tool', '>=1 <2'],
] as const)('reads %s', ([reference, name, range]) => {
  expect(parseNpmSpec(reference)).toEqual({ name, range });
});
