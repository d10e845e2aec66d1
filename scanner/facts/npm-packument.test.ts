import fc from 'fast-check';
import { expect, test } from 'vitest';
import { healthyPackument } from '../../test/support/npm-metadata.js';
import { readPackument } from './npm-packument.js';

const read = (manifest: Record<string, unknown>, top = {}) =>
  readPackument({ ...healthyPackument('notes', { manifest }), ...top }, '1.0.0');

test.each([
  [{ license: 'SEE LICENSE IN LICENSE' }, { license: 'SEE LICENSE IN LICENSE' }],
  [{ license: { type: 'ISC', url: 'https://example.com' } }, { license: 'ISC' }],
  [{ license: undefined, licenses: [{ type: 'BSD' }] }, { license: 'BSD' }],
  [{ license: ' ' }, { license: null }],
  [{ license: 7 }, { license: null }],
  [{ repository: 'acme/notes' }, { repository: 'acme/notes' }],
  [{ repository: { type: 'git', url: '' } }, { repository: null }],
  [{ author: 'Example Org <hello@example.com>' }, { publisher: 'Example Org <hello@example.com>' }],
  [{ author: '', maintainers: [{ name: 'acme' }] }, { publisher: 'acme' }],
  [{ author: {}, maintainers: [] }, { publisher: null }],
  [{ bin: 'cli.js' }, { runnable: true }],
  [{ bin: undefined, directories: { bin: './bin' } }, { runnable: true }],
  [{ bin: {} }, { runnable: false }],
  [{ deprecated: 'Use v2' }, { deprecation: 'Use v2' }],
  [{ deprecated: true }, { deprecation: 'no reason given' }],
  [{ deprecated: '' }, { deprecation: null }],
  [{ deprecated: false }, { deprecation: null }],
  [{ hasInstallScript: true }, { installScripts: undefined, hasInstallScripts: true }],
  [{ scripts: { install: 'make' } }, { hasInstallScripts: true }],
  [{ scripts: { test: 'vitest' } }, { hasInstallScripts: false }],
  [
    { description: 'Notes', readme: '# Notes' },
    { hasDescription: true, hasReadme: true },
  ],
  [{ readme: 'ERROR: No README data found!' }, { hasDescription: false, hasReadme: false }],
  [{ keywords: 'mcp, notes' }, { keywords: ['mcp', 'notes'] }],
  [{ keywords: ['mcp', 7] }, { keywords: ['mcp'] }],
])('%j reads as %j', (manifest, facts) => {
  expect(read(manifest)).toMatchObject(facts);
});

test('only scripts that an install runs are read', () => {
  const scripts = { preinstall: 'a', install: 'b', postinstall: 'c', prepare: 'd', test: 'e' };
  expect(read({ scripts })?.installScripts).toEqual({ preinstall: 'a', install: 'b', postinstall: 'c' });
});

test("a trimmed mirror's silence on deprecation proves nothing", () => {
  const time = { '1.0.0': '2026-01-01T00:00:00Z' };
  expect(read({}, { time })).toMatchObject({
    deprecation: undefined,
    releasedAt: '2026-01-01T00:00:00.000Z',
  });
  expect(read({ deprecated: 'Use v2' }, { time })).toMatchObject({ deprecation: 'Use v2' });
});

test.each([undefined, {}, { '1.0.0': 'soon' }, { modified: '2026-01-01T00:00:00Z' }])(
  'activity is unknown with time %j',
  (time) => {
    expect(read({}, { time })).toMatchObject({ releasedAt: undefined });
  },
);

test.each([
  ['1.0.0', 'MIT', '2025-01-01'],
  ['3.0.0-beta', 'BSD', '2026-01-01'],
  ['latest', 'ISC', '2025-01-01'],
  ['^1', 'MIT', '2025-01-01'],
  ['*', 'ISC', '2025-01-01'],
])('version %s has the licence %s and was last active on %s', (version, license, day) => {
  const packument = {
    'dist-tags': { latest: '2.0.0' },
    time: {
      '1.0.0': '2020-01-01',
      '2.0.0': '2025-01-01',
      '3.0.0-beta': '2026-01-01',
      modified: '2026-06-01',
    },
    versions: { '1.0.0': { license: 'MIT' }, '2.0.0': { license: 'ISC' }, '3.0.0-beta': { license: 'BSD' } },
  };
  expect(readPackument(packument, version)).toMatchObject({
    license,
    releasedAt: new Date(day).toISOString(),
  });
});

test.each(['9.9.9', '^2', 'next', 'constructor', '__proto__'])('%s is not among its versions', (wanted) => {
  expect(readPackument(healthyPackument('notes'), wanted)).toBeNull();
});

test('no value in any field stops a listed version from being read', () => {
  const field = fc.constantFrom(
    'license',
    'licenses',
    'repository',
    'author',
    'maintainers',
    'bin',
    'directories',
    'scripts',
    'deprecated',
    'time',
    'dist-tags',
    'keywords',
    'readme',
  );
  fc.assert(
    fc.property(fc.dictionary(field, fc.jsonValue()), (junk) => {
      expect(read(junk, junk)).not.toBeNull();
    }),
    { seed: 4 },
  );
});
