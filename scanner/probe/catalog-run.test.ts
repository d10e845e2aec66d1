import { expect, test } from 'vitest';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { catalogRefusal, planCatalogRun } from './catalog-run.js';

const now = new Date('2026-06-01T00:00:00Z');
const settingsWith = (startTest: object) => scannerSettingsSchema.parse({ startTest }).startTest;
const entry = (kind: string, reference: string, days?: number) => ({
  source: { kind, reference },
  testedAt: days === undefined ? null : new Date(now.getTime() - days * 86_400_000).toISOString(),
});
const plan = (entries, settings: object) =>
  planCatalogRun(entries, settingsWith(settings), now).map(({ source }) => source.reference);

test('nothing is tested until an admin turns it on', () => {
  const entries = [entry('npm', 'notes')];
  expect([plan(entries, {}), plan(entries, { catalog: true })]).toEqual([[], ['notes']]);
});

test('a run takes what is 30 days old, the untested and the oldest first', () => {
  const entries = [
    entry('npm', 'young', 29.9),
    entry('pypi', 'due', 30),
    entry('npm', 'old', 90),
    entry('npm', 'new'),
    entry('image', 'image'),
  ];
  expect(plan(entries, { catalog: true })).toEqual(['new', 'old', 'due']);
});

test('a run holds 500 packages and 2,000 hosted servers, and an excluded one takes no place', () => {
  const many = (kind: string, name: (index: number) => string) =>
    Array.from({ length: 2100 }, (_, index) => entry(kind, name(index)));
  const entries = [
    ...many('npm', (index) => `notes-${index}`),
    ...many('url', (index) => `https://${index}.example.com`),
  ];
  const run = plan(entries, { catalog: true, exclude: ['notes-0'] });
  expect([run.length, run[0], run[499], run[500]]).toEqual([
    2500,
    'notes-1',
    'notes-500',
    'https://0.example.com',
  ]);
});

test.each([
  ['url', 'https://example.com/mcp', true],
  ['url', 'https://API.Example.com.:8443/mcp', true],
  ['url', 'https://notexample.com/mcp', false],
  ['url', 'https://example.org/example.com', false],
  ['npm', '@acme/notes@1.0.0', true],
  ['npm', 'acme', false],
  ['pypi', 'Acme.Notes[cli]==1.0', true],
])('the %s entry %s is excluded: %s', (kind, reference, isExcluded) => {
  const settings = settingsWith({ catalog: true, exclude: ['example.com', '@acme/*', 'acme_notes'] });
  expect(catalogRefusal({ kind, reference }, settings) !== undefined).toBe(isExcluded);
});
