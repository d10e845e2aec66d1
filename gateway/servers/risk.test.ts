import { expect, test } from 'vitest';
import { Tool } from './definition.js';
import { classify } from './risk.js';

const READ = { readOnlyHint: true };
const WRITE = { destructiveHint: false };

test.each([
  ['lookup', READ, {}, 'read', 'annotations'],
  ['lookup', { ...READ, destructiveHint: true }, {}, 'read', 'annotations'],
  ['append', WRITE, { band: 'safe' }, 'write', 'annotations'],
  ['lookup', undefined, {}, 'destructive', 'unannotated'],
  ['append', { readOnlyHint: false }, {}, 'destructive', 'annotations'],
  ['delete_all', READ, { trustAnnotations: true }, 'destructive', 'name'],
  ['lookup', READ, { band: 'caution' }, 'destructive', 'untrusted'],
  ['lookup', READ, { band: 'risk', trustAnnotations: true }, 'read', 'annotations'],
  ['lookup', READ, { band: 'caution', given: { risk: 'read', claimed: 'read' } }, 'read', 'admin'],
  [
    'lookup',
    { destructiveHint: true },
    { given: { risk: 'read', claimed: 'read' } },
    'destructive',
    'annotations',
  ],
  ['constructor', undefined, { declared: { other: 'read' } }, 'destructive', 'unannotated'],
  ['delete_all', READ, { declared: { delete_all: 'write' } }, 'write', 'admin'],
])(
  '%s with %j under %j is %s, by %s',
  (name, annotations, { band, trustAnnotations, given, declared = {} }, risk, basis) => {
    const standing = {
      spec: { trustAnnotations, classes: declared },
      classes: new Map(given && [[name, given]]),
      safety: band && { band },
    };
    const hints = { readOnlyHint: risk === 'read', destructiveHint: risk === 'destructive' };
    expect(classify(new Tool('server', { name, annotations }), standing)).toMatchObject({
      risk,
      basis,
      hints,
    });
  },
);
