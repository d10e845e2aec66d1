import { expect, test } from 'vitest';
import { InputError } from '../../core/model/errors.js';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { PUBLIC_REGISTRY } from '../../core/net/npm-config.js';
import { routesFor } from './endpoints.js';
import { identityOf } from './package-identity.js';

// Routes are only worked out here. Nothing is contacted.

const mirror = 'https://mirror.example.com/npm';

async function routes({
  reference = '@acme/notes',
  kind = 'npm',
  env = {},
  registries = {},
  ...settings
} = {}) {
  const found = await routesFor(identityOf({ source: { kind, reference } }), {
    settings: scannerSettingsSchema.parse(settings),
    registries,
    hostEnv: { HOME: '/nonexistent', PREFIX: '/nonexistent', ...env },
  });
  const each = (read) =>
    Object.fromEntries(Object.entries(found).map(([role, route]) => [role, read(route)]));
  return {
    addresses: each(({ endpoint, skipped }) => endpoint?.base.href ?? skipped),
    credentials: each(({ endpoint }) => endpoint?.authorization),
  };
}

test('a public package is looked up at the public sources', async () => {
  expect((await routes()).addresses).toEqual({
    registry: PUBLIC_REGISTRY,
    downloads: 'https://api.npmjs.org/',
    github: 'https://api.github.com/',
    osv: 'https://api.osv.dev/',
  });
  expect((await routes({ kind: 'pypi', reference: 'notes' })).addresses).toMatchObject({
    registry: 'https://pypi.org/',
    downloads: 'https://pypistats.org/',
  });
});

test.each([
  ["npm's own mirror", { env: { npm_config_registry: mirror } }],
  ["a scope's registry", { env: { 'npm_config_@acme:registry': `${mirror}/` } }],
  ['the registry that it is installed from', { registries: { npm: mirror } }],
  ['an endpoint', { endpoints: { npm: mirror }, registries: { npm: 'https://other.example.com' } }],
  ['a Python index', { kind: 'pypi', reference: 'notes', registries: { pypi: `${mirror}/simple/` } }],
])('the name of a package from %s reaches no public source', async (_, setting) => {
  expect((await routes(setting)).addresses).toMatchObject({
    registry: `${mirror}/`,
    downloads: expect.stringContaining('its name is not sent'),
    osv: expect.stringContaining('unless scanner.endpoints.osv says so'),
  });
});

test('naming a source lets it hear of any package', async () => {
  const { addresses } = await routes({ endpoints: { npm: mirror, osv: 'https://api.osv.dev' } });
  expect(addresses.osv).toBe('https://api.osv.dev/');
});

test.each([
  [
    { '//mirror.example.com/npm/:_authToken': 'near', '//mirror.example.com/:_authToken': 'far' },
    'Bearer near',
  ],
  [{ '//mirror.example.com:_auth': 'cGFpcg==' }, 'Basic cGFpcg=='],
  [
    { '//mirror.example.com/:username': 'me', '//mirror.example.com/:_password': btoa('pw') },
    `Basic ${btoa('me:pw')}`,
  ],
  [{ '//mirror.example.com/other/:_authToken': 'beside' }, undefined],
  [{ '//mirror.example.com:8443/:_authToken': 'port' }, undefined],
])("npm's settings %j authorize as %s", async (settings, registry) => {
  const env = Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [`npm_config_${key}`, value]),
  );
  expect((await routes({ env, endpoints: { npm: mirror, npmDownloads: mirror } })).credentials).toEqual({
    registry,
  });
});

test('GITHUB_TOKEN goes to GitHub alone, and a mirror gets only the configured token', async () => {
  const env = { GITHUB_TOKEN: 'ambient', OWN: 'own\n' };
  const endpoints = { github: 'https://github.example.com' };
  const tokens = { github: '${env:OWN}' };
  expect((await routes({ env })).credentials).toEqual({ github: 'Bearer ambient' });
  expect((await routes({ env, endpoints })).credentials).toEqual({});
  expect((await routes({ env, endpoints, tokens })).credentials).toEqual({ github: 'Bearer own' });
  expect((await routes({ tokens })).addresses.github).toBe(
    'scanner.tokens.github names OWN, which is not set.',
  );
});

test.each(['mirror.example.com', 'file:///srv/npm'])('%s is no registry address', async (registry) => {
  expect((await routes({ env: { npm_config_registry: registry } })).addresses.registry).toContain(
    'not an http or https URL',
  );
});

test.each(['', '..', '../-/whoami', 'a/b', '@acme', 'a?write=true', 'a'.repeat(215)])(
  '%j is no package name',
  (reference) => {
    expect(() => identityOf({ source: { kind: 'npm', reference } })).toThrow(InputError);
    expect(() => identityOf({ source: { kind: 'pypi', reference } })).toThrow(InputError);
  },
);

test.each([
  [{ endpoints: { osv: 'http://osv.example.com' } }, 'plain http is allowed only to loopback'],
  [{ endpoints: { osv: false } }, 'expected a URL, or "off"'],
  [{ tokens: { github: 'ghp_written_out' } }, 'expected ${env:NAME}'],
])('the settings %j are refused', (settings, message) => {
  expect(scannerSettingsSchema.safeParse(settings).error?.issues[0]?.message).toContain(message);
});
