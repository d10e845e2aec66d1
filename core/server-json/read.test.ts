import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../model/errors.js';
import { imageOf } from './image.js';
import { readServerJson } from './read.js';
import { schemaUrl } from './schema-dates.js';
import { extensionOf, PUBLISHER_PROVIDED } from './toolhive.js';

const pkg = {
  registryType: 'npm',
  identifier: 'notes-mcp',
  version: '1.2.0',
  runtimeHint: 'npx',
  transport: { type: 'stdio' },
  runtimeArguments: [],
  packageArguments: [{ type: 'positional', valueHint: 'folder', isRepeated: true }],
  environmentVariables: [{ name: 'TOKEN', value: '{api_key}', variables: { api_key: { isSecret: true } } }],
};
const server = {
  name: 'acme/notes',
  description: 'Notes',
  version: '1.2.0',
  websiteUrl: 'https://acme.example',
  packages: [pkg],
};
const inSnakeCase = (value) =>
  JSON.parse(
    JSON.stringify(value).replaceAll(/"\w+":/g, (key) =>
      key.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    ),
  );
const forgivenIn = (file) => readServerJson(file).forgiven.map(({ path, problem }) => `${path} ${problem}`);
const withPackage = (fields, date = '2025-12-11') => ({
  ...server,
  $schema: schemaUrl(date),
  packages: [{ ...pkg, ...fields }],
});

test.each(['2025-07-09', '2025-09-16', '2025-09-29', '2025-10-11', '2025-10-17', '2025-12-11'])(
  '%s is read into the one form',
  (date) => {
    const $schema = schemaUrl(date);
    const file = { $schema, ...(date === '2025-07-09' ? inSnakeCase(server) : server) };
    expect(readServerJson(file)).toEqual({
      server: { $schema, ...server, icons: [], remotes: [] },
      schemaDate: date,
      forgiven: [],
    });
  },
);

test("the other date's spelling is understood, and noted", () => {
  expect(readServerJson(inSnakeCase(server))).toMatchObject({ server, schemaDate: null });
  expect(forgivenIn(inSnakeCase(server))).toContain(
    'packages[0].registry_type is spelled registryType in this schema',
  );
});

test('a file is held to the date that it names', () => {
  const loose = { version: undefined, note: '' };
  expect(forgivenIn(withPackage(loose))).toEqual([]);
  expect(forgivenIn(withPackage(loose, '2025-09-29'))).toEqual([
    'packages[0].version is missing',
    'packages[0] has "note", which this schema does not know',
  ]);
});

test.each([
  [{ repository: {} }, { repository: undefined }, 'repository.url is missing'],
  [{ version: 2 }, { version: '2' }, 'version is not text'],
  [{ description: null }, { description: '' }, 'description is null'],
  [{ name: 'notes' }, { name: 'notes' }, 'name is "notes", not of the form namespace/name'],
  [{ packages: pkg }, { packages: [pkg] }, 'packages is not a list'],
  [{ packages: [7, pkg] }, { packages: [pkg] }, 'packages[0] is not an object'],
  [withPackage({ transport: undefined }), { packages: [pkg] }, 'packages[0].transport is missing'],
  [withPackage({ version: 'latest' }), { packages: [{ version: 'latest' }] }, 'may not be "latest"'],
  [
    withPackage({ environmentVariables: [{ name: '' }] }),
    { packages: [{ environmentVariables: [] }] },
    'name is empty',
  ],
  [
    withPackage({ environmentVariables: [{ name: 'A', isSecret: 'true' }] }),
    { packages: [{ environmentVariables: [{ isSecret: true }] }] },
    'not true or false',
  ],
  [
    withPackage({ packageArguments: [{ type: '', name: '-v' }] }),
    { packages: [{ packageArguments: [{ type: 'named' }] }] },
    'not one of positional, named',
  ],
  [
    { remotes: [{ type: 'streamableHttp', url: 'https://acme.example' }] },
    { remotes: [{ type: 'streamable-http' }] },
    'not one of',
  ],
])('forgives fault %#', (fields, read, problem) => {
  const file = { ...server, ...fields };
  expect(readServerJson(file).server).toMatchObject(read);
  expect(forgivenIn(file)).toEqual([expect.stringContaining(problem)]);
});

test.each([null, [], 'text', {}, { name: ' ' }])('refuses %j', (value) => {
  expect(() => readServerJson(value)).toThrow(InputError);
});

test('whatever it has read, it reads the same again', () => {
  const keys = fc.constantFrom(
    ...Object.keys(pkg),
    ...'name type url value variables headers remotes packages icons src repository'.split(' '),
  );
  const { value } = fc.letrec((again) => ({
    value: fc.oneof(
      { depthSize: 'large', maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(again('value'), { maxLength: 2 }),
      fc.dictionary(keys, again('value')),
    ),
  }));
  const members = fc.dictionary(keys, value);
  fc.assert(
    fc.property(members, members, (outer, inner) => {
      const read = readServerJson({ ...outer, name: 'acme/notes', packages: [{ ...pkg, ...inner }] }).server;
      expect(readServerJson(JSON.parse(JSON.stringify(read))).server).toEqual(read);
    }),
    { seed: 8, numRuns: 200 },
  );
});

test.each([
  [{ identifier: 'ghcr.io/acme/notes:2.0', version: '1.0' }, 'ghcr.io/acme/notes:2.0'],
  [
    { identifier: 'acme/notes', version: '1.0', registryBaseUrl: 'https://ghcr.io' },
    'ghcr.io/acme/notes:1.0',
  ],
  [
    { identifier: 'localhost:5000/notes', version: '1.0', registryBaseUrl: 'https://docker.io' },
    'localhost:5000/notes:1.0',
  ],
  [{ identifier: 'acme/notes@sha256:ab', version: '1.0' }, 'acme/notes@sha256:ab'],
  [{ identifier: 'acme/notes', version: 'sha256:ab' }, 'acme/notes@sha256:ab'],
])('the image of %j is %s', (fields, reference) => {
  expect(imageOf({ ...pkg, ...fields }).reference).toBe(reference);
});

test("the extension under the package's key is preferred, and other publishers' data is not taken for one", () => {
  const find = (provided) =>
    extensionOf(readServerJson({ ...server, _meta: { [PUBLISHER_PROVIDED]: provided } }).server);
  expect(find({ 'io.github.stacklok': { other: {}, 'notes-mcp': {} } })?.key).toBe('notes-mcp');
  expect(find({ build: { pipeline: { id: 1 } } })).toBeUndefined();
  expect(find({ build: { pipeline: { status: 'passed' } } })).toBeUndefined();
});
