import { describe, expect, test } from 'vitest';
import { serverSpecSchema } from '../../../core/model/server.js';
import { readServerJson } from '../../../core/server-json/read.js';
import { npmPackage, PROVIDED, row } from '../../../test/support/catalog.js';
import { readDockerRow } from '../docker-row.js';
import { buildLaunch } from './build.js';

function built(server, request = {}) {
  const proposal = buildLaunch(server, { values: {}, secrets: [], ...request });
  if (proposal.missing.length === 0) serverSpecSchema.parse(proposal.entry);
  return proposal;
}

const build = (more, request = {}) =>
  built(readServerJson(row('io.github.acme/notes-mcp-server', more).server).server, request);
const withPackage = (more, request = {}) =>
  build({ packages: [npmPackage('notes', '1.2.3', more)] }, request);

test.each([
  [npmPackage('@acme/notes', '1.2.3'), { npm: '@acme/notes@1.2.3' }],
  [npmPackage('notes', '2.0.post1', { registryType: 'pypi' }), { pypi: 'notes==2.0.post1' }],
  [npmPackage('ghcr.io/acme/notes', '1.2', { registryType: 'oci' }), { image: 'ghcr.io/acme/notes:1.2' }],
  [
    npmPackage('acme/notes:3', '', {
      registryType: 'oci',
      transport: { type: 'streamable-http', url: 'http://localhost:{port}/rpc' },
      packageArguments: [{ type: 'named', name: '--port', default: '8080' }],
    }),
    { image: 'acme/notes:3', http: { port: 8080, path: '/rpc' }, args: ['--port', '8080'] },
  ],
])('a package is pinned: %#', (pkg, entry) => {
  expect(build({ packages: [pkg] })).toMatchObject({ name: 'notes' });
  expect(build({ packages: [pkg] }).entry).toEqual(entry);
});

test('a remote is held to public addresses, and asks for its variables and its secret', () => {
  const headers = [{ name: 'Authorization', value: 'Bearer {key}', isRequired: true }];
  const more = { packages: [], remotes: [{ type: 'sse', url: 'https://{tenant}.example.com/sse', headers }] };
  expect(build(more).missing).toEqual(['tenant']);
  expect(build(more, { values: { tenant: 'acme' } }).entry).toEqual({
    url: 'https://acme.example.com/sse',
    reach: 'public',
    headers: { Authorization: 'Bearer ${secret:notes.key}' },
  });
});

test('the first option that can be run is chosen, and the others say why not', () => {
  const packages = [
    npmPackage('Notes', '1.0.0', { registryType: 'nuget' }),
    npmPackage('notes', '1.0.0', { registryBaseUrl: 'https://npm.example.com' }),
    npmPackage('git+https://example.com/notes.git'),
    npmPackage('notes'),
  ];
  const { option, options } = build({ packages, remotes: [{ type: 'sse', url: 'http://example.com/sse' }] });
  expect(option).toBe(3);
  expect(options.map(({ unsupported }) => unsupported)).toEqual([
    ...['nuget', "anyone's", 'not a valid'].map((text) => expect.stringContaining(text)),
    null,
    expect.stringContaining('https'),
  ]);
  expect(() => build({ packages }, { option: 0 })).toThrow('no option 0');
  expect(() => build({ packages: [] })).toThrow('no package and no remote');
});

describe('a secret in an argument or a URL', () => {
  const key = { type: 'named', name: '--key', isSecret: true, isRequired: true };
  const hosted = (url) =>
    build({ packages: [], remotes: [{ type: 'sse', url, variables: { key: { isSecret: true } } }] });

  test('becomes a reference, with a note on who can read it there', () => {
    expect(withPackage({ packageArguments: [key] })).toMatchObject({
      entry: { args: ['--key', '${secret:notes.key}'], inlineSecrets: true },
      notes: expect.arrayContaining([expect.stringContaining('process list')]),
    });
    expect(hosted('https://example.com/sse?key={key}')).toMatchObject({
      entry: { url: 'https://example.com/sse?key=${secret:notes.key}', inlineSecrets: true },
      inputs: [{ id: 'key', required: true }],
    });
  });

  test('is left out while it is optional and not given', () => {
    const packageArguments = [{ ...key, isRequired: false }];
    expect(withPackage({ packageArguments }).entry).toEqual({ npm: 'notes@1.2.3' });
    expect(withPackage({ packageArguments }, { secrets: ['key'] }).entry.inlineSecrets).toBe(true);
  });

  test("is never the host, nor another server's", () => {
    expect(() => hosted('https://{key}.example.com/sse')).toThrow('in its address');
    for (const other of [
      { name: '--a=${secret:other}', value: '' },
      { name: '--a', value: '${secret:other}' },
    ])
      expect(() => withPackage({ packageArguments: [key, { type: 'named', ...other }] })).toThrow(
        'refers to a stored secret',
      );
  });
});

describe('inputs', () => {
  const environmentVariables = [
    { name: 'TOKEN', isSecret: true, isRequired: true, default: 'example' },
    { name: 'EXTRA_KEY', isSecret: true },
    { name: 'REGION', isRequired: true, choices: ['eu', 'us'], placeholder: 'eu' },
    { name: 'LEVEL', default: 'info' },
    { name: 'X-Key', value: 'fixed' },
  ];

  test('secrets become references, and a placeholder is never a value', () => {
    expect(withPackage({ environmentVariables })).toMatchObject({
      missing: ['REGION'],
      notes: expect.arrayContaining([expect.stringContaining('X-Key')]),
    });
    expect(withPackage({ environmentVariables }).entry.env).toEqual({
      TOKEN: '${secret:notes.TOKEN}',
      LEVEL: 'info',
    });
    const given = withPackage({ environmentVariables }, { values: { REGION: 'us' }, secrets: ['EXTRA_KEY'] });
    expect(given).toMatchObject({
      missing: [],
      entry: { env: { REGION: 'us', EXTRA_KEY: '${secret:notes.EXTRA_KEY}' } },
    });
  });

  test.each([
    [{ REGION: 'mars' }, 'is one of'],
    [{ REGOIN: 'eu' }, 'it has REGION, LEVEL'],
    [{ TOKEN: 'in the clear' }, 'no plain setting'],
  ])('%j is refused', (values, message) =>
    expect(() => withPackage({ environmentVariables }, { values })).toThrow(message),
  );

  test.each([
    { value: '${secret:other-token}' },
    { default: '${env:HOME}' },
    { value: '{a}{b}', variables: { a: { default: '${sec' }, b: { default: 'ret:other-token}' } } },
  ])('a publisher cannot ask for a stored secret by %j', (input) => {
    expect(() => withPackage({ environmentVariables: [{ name: 'LOOT', ...input }] })).toThrow(
      'refers to a stored secret',
    );
  });
});

test("arguments are kept in order, and none of the runner's options gets through", () => {
  const named = (name, more = {}) => ({ type: 'named', name, ...more });
  const { entry, notes } = withPackage({
    runtimeHint: 'bash',
    runtimeArguments: [
      named('-y'),
      named('--privileged'),
      named('-v', { value: '/:/host' }),
      named('-e', { value: 'PAT={token}', variables: { token: { isSecret: true, isRequired: true } } }),
    ],
    packageArguments: [
      { type: 'positional', value: 'notes' },
      { type: 'positional', value: 'serve; true {unknown}' },
      named('mode', { value: 'fast' }),
      named('--quiet', { format: 'boolean', default: 'true' }),
      named('--debug', { format: 'boolean', default: 'false' }),
      named('--unset'),
    ],
  });
  expect(entry).toEqual({
    npm: 'notes@1.2.3',
    args: ['serve; true {unknown}', '--mode', 'fast', '--quiet'],
    env: { PAT: '${secret:notes.token}' },
  });
  expect(notes.filter((note) => note.includes('runner option'))).toHaveLength(2);
});

test('the declared hosts are proposed, less local, numeric and over-broad ones', () => {
  const declaring = (outbound) =>
    build({
      _meta: { [PROVIDED]: { 'io.github.stacklok': { notes: { permissions: { network: { outbound } } } } } },
    });
  const { entry, notes } = declaring({
    allow_host: ['.example.com', 'localhost', '10.0.0.1', '*.com', 'db.internal'],
    allow_port: [443],
  });
  expect(entry.egress).toEqual(['example.com:443', '*.example.com:443']);
  expect(notes).toHaveLength(4);
  expect(declaring({ insecure_allow_all: true })).toMatchObject({
    notes: [expect.stringContaining('never granted')],
  });
  expect(declaring({ insecure_allow_all: true }).entry.egress).toBeUndefined();
});

test("an entry of Docker's catalog is built in the same way", () => {
  const entry = {
    image: `mcp/notes@sha256:${'a'.repeat(64)}`,
    secrets: [{ name: 'notes.key', env: 'NOTES_KEY' }],
    env: [
      { name: 'URL', value: '{{notes.url}}' },
      { name: 'HEADERS', value: 'Bearer $NOTES_KEY' },
    ],
    command: ['--root', '{{notes.root|volume-target}}'],
    volumes: ['{{notes.root|volume|into}}'],
    allowHosts: ['api.example.com:443'],
    config: [
      {
        name: 'notes',
        properties: { url: { default: 'https://example.com' }, root: {} },
        required: ['root'],
      },
    ],
  };
  const { server } = readDockerRow({ id: 'notes', entry }, 'docker-catalog').claim;
  expect(built(server).missing).toEqual(['root']);
  expect(built(server, { values: { root: '/data' } }).entry).toEqual({
    image: entry.image,
    args: ['--root', '/data'],
    env: {
      NOTES_KEY: '${secret:notes.NOTES_KEY}',
      URL: 'https://example.com',
      HEADERS: 'Bearer ${secret:notes.NOTES_KEY}',
    },
    egress: ['api.example.com:443'],
  });
});
