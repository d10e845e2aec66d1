import { expect, test } from 'vitest';
import { npmPackage, row } from '../../test/support/catalog.js';
import { noticesFor } from './notices.js';
import { readRegistryRow } from './registry-row.js';

const version = (text, status = 'active', pkg = npmPackage('notes', text)) => ({
  source: 'official-registry',
  ...readRegistryRow(
    row('com.example/notes', { version: text, packages: [pkg], official: { status } }),
    'official-registry',
  ),
});
const image = (text, reference) =>
  version(text, 'active', npmPackage(reference, '', { registryType: 'oci' }));
const NPM = { source: { kind: 'npm', reference: 'notes' }, version: '1.9.0' };
const [OLD, NEW] = ['a', 'b'].map((digit) => `mcp/notes@sha256:${digit.repeat(64)}`);

test.each([
  ['the current version', NPM, [[version('1.9.0')]], []],
  ['a listing that lags', NPM, [[version('1.2.0')]], []],
  ['a newer version', NPM, [[version('1.10.0'), version('1.9.0')]], ['server-update']],
  [
    'a deleted version with a successor',
    NPM,
    [[version('2.0.0'), version('1.9.0', 'deleted')]],
    ['server-deleted', 'server-update'],
  ],
  ["another version's deletion", NPM, [[version('1.9.0'), version('2.0.0', 'deleted')]], []],
  ['a deprecated listing', NPM, [[version('2.0.0', 'deprecated')]], ['server-deprecated']],
  ['a renamed listing', NPM, [[version('1.9.0', 'deleted')], [version('1.9.0')]], []],
  [
    'a new digest',
    { source: { kind: 'image', reference: OLD } },
    [[image('b', NEW), image('a', OLD)]],
    ['server-update'],
  ],
  ['a digest that was never listed', { source: { kind: 'image', reference: OLD } }, [[image('b', NEW)]], []],
  [
    'a higher tag',
    { source: { kind: 'image', reference: 'acme/notes:v1.2' } },
    [[image('1.3', 'docker.io/acme/notes:v1.3')]],
    ['server-update'],
  ],
])('%s', (_, installed, listings, kinds) => {
  const notices = noticesFor(
    { id: '', name: 'notes', ...installed },
    listings.map((versions) => ({ versions })),
  );
  expect(notices.map(({ kind }) => kind)).toEqual(kinds);
});
