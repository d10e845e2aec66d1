import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPypiRelease } from './pypi.js';

const wheel = { packagetype: 'bdist_wheel', upload_time_iso_8601: '2025-01-01T00:00:00Z' };
const read = (info: object, urls: unknown = [wheel], index: object = { files: [] }) =>
  readPypiRelease({ info: { version: '1.0', ...info }, urls }, {}, { ...index });

test.each([
  [{}, { license: null, publisher: null, repository: null, deprecation: null, runnable: true }],
  [
    { license: 'UNKNOWN', author: 'UNKNOWN', summary: 'UNKNOWN' },
    { license: null, publisher: null, hasDescription: false },
  ],
  [{ license: 'All rights reserved' }, { license: 'All rights reserved' }],
  [{ classifiers: ['License :: Public Domain'] }, { license: 'License :: Public Domain' }],
  [{ license_files: ['COPYING'] }, { license: 'COPYING' }],
  [{ maintainer_email: 'team@example.com' }, { publisher: 'team@example.com' }],
  [
    { project_urls: { 'Source Code': 'https://git.example.com/n' } },
    { repository: 'https://git.example.com/n' },
  ],
  [{ home_page: 'https://github.com/acme/notes' }, { repository: 'https://github.com/acme/notes' }],
  [
    { project_urls: { Homepage: 'https://example.com', Funding: 'https://github.com/sponsors/acme' } },
    { repository: null },
  ],
  [{ yanked: true, yanked_reason: 'broken' }, { deprecation: 'yanked: broken' }],
  [
    { classifiers: ['Development Status :: 7 - Inactive'] },
    { deprecation: 'Development Status :: 7 - Inactive' },
  ],
])('%j reads as %j', (info, facts) => {
  expect(read(info)).toMatchObject(facts);
});

test.each([
  [{ 'project-status': { status: 'active' } }, null],
  [{ 'project-status': { status: 'quarantined' } }, 'the project is quarantined'],
  [{}, undefined],
])('with the index page %j, the deprecation is %s', (index, deprecation) => {
  expect(read({}, [wheel], index).deprecation).toBe(deprecation);
});

test('a release with no wheel runs code that cannot be seen', () => {
  const source = { packagetype: 'sdist' };
  expect(read({}, [source])).toMatchObject({ hasInstallScripts: true, installScripts: undefined });
  expect(read({}, [source, wheel])).toMatchObject({ hasInstallScripts: false, installScripts: {} });
});

test('no value in any field stops a release from being read', () => {
  const field = fc.constantFrom(
    'license',
    'classifiers',
    'project_urls',
    'home_page',
    'keywords',
    'author',
    'yanked',
  );
  fc.assert(
    fc.property(fc.dictionary(field, fc.jsonValue()), fc.jsonValue(), (info, junk) => {
      expect(read(info, junk, { 'project-status': junk }).version).toBe('1.0');
    }),
    { seed: 9 },
  );
});

test('its dependencies are named without their versions, and without those of extras', () => {
  const info = { version: '1.0', requires_dist: ['MCP>=1.2', 'httpx[http2] (<1)', 'pytest; extra == "dev"'] };
  expect(readPypiRelease({ info }, {}, {}).dependencies).toEqual(['mcp', 'httpx']);
});
