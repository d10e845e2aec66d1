import { expect, test } from 'vitest';
import { serverSpecSchema } from '../../core/model/server.js';
import { discover } from './discovery.js';
import { checkScheme, reachOf } from './provider-line.js';

const [SERVER, LOGIN] = ['https://mcp.example.com', 'https://login.example.com'];
const RESOURCE_AT = `${SERVER}/.well-known/oauth-protected-resource`;
const LOGIN_AT = `${LOGIN}/.well-known/oauth-authorization-server`;

const specOf = (more = {}) => serverSpecSchema.parse({ url: `${SERVER}/team/mcp`, ...more });
const providerAt = (issuer) => ({ issuer, token_endpoint: `${LOGIN}/token`, registration_endpoint: null });
const described = (more = {}) => ({
  resource: `${SERVER}/team/mcp`,
  authorization_servers: [LOGIN],
  ...more,
});

/** Answers from the documents alone, and contacts nothing. */
const discoverIn = (documents, entry = {}) =>
  discover(specOf(entry), async ({ url }) => ({
    status: 200,
    headers: {},
    text: documents[url.href] ? JSON.stringify(documents[url.href]) : '<html>Front page</html>',
  }));

test.each([
  [`${RESOURCE_AT}/team/mcp`, `${LOGIN_AT}/tenant`],
  [RESOURCE_AT, `${LOGIN}/.well-known/openid-configuration/tenant`],
  [RESOURCE_AT, `${LOGIN}/tenant/.well-known/openid-configuration`],
])('finds %s and then %s', async (resourceAt, loginAt) => {
  const issuer = `${LOGIN}/tenant`;
  const resource = described({
    resource: SERVER,
    authorization_servers: [issuer],
    scopes_supported: ['read'],
  });
  expect(await discoverIn({ [resourceAt]: resource, [loginAt]: providerAt(issuer) })).toMatchObject({
    provider: { issuer },
    resource: SERVER,
    scopes: ['read'],
  });
});

test('an older server is its own provider, and one with no metadata has none', async () => {
  const own = { [`${SERVER}/.well-known/oauth-authorization-server`]: providerAt(`${SERVER}/`) };
  expect(await discoverIn(own)).toMatchObject({ resource: `${SERVER}/team/mcp` });
  expect(await discoverIn({})).toBeUndefined();
});

test.each([
  'https://other.example.com/team/mcp',
  `${SERVER}/tea`,
  `${SERVER}/team/mcp/deeper`,
  `${SERVER}:8443`,
])('a server cannot ask for tokens for %s', async (resource) => {
  const documents = { [RESOURCE_AT]: described({ resource }), [LOGIN_AT]: providerAt(LOGIN) };
  await expect(discoverIn(documents)).rejects.toThrow('describes another resource');
});

test('metadata must name the issuer that it was fetched for', async () => {
  const documents = { [RESOURCE_AT]: described(), [LOGIN_AT]: providerAt(`${LOGIN}/other`) };
  await expect(discoverIn(documents)).rejects.toThrow('names another issuer');
});

test('a server cannot lead away from the issuer that its entry names', async () => {
  const documents = { [RESOURCE_AT]: described(), [LOGIN_AT]: providerAt(LOGIN) };
  await expect(discoverIn(documents, { oauth: { issuer: 'https://id.example.com' } })).rejects.toThrow(
    'not the "oauth.issuer"',
  );
});

test('only origins that the entry names may be private or plain', () => {
  const spec = specOf({ oauth: { issuer: `${LOGIN}/tenant`, allowOrigins: ['http://localhost:9000'] } });
  const urls = [
    SERVER,
    `${LOGIN}/token`,
    'http://localhost:9000/x',
    `${LOGIN}:8443`,
    'http://login.example.com',
  ];
  expect(urls.map((url) => reachOf(new URL(url), spec))).toEqual([
    'configured',
    'configured',
    'configured',
    'public',
    'public',
  ]);
  expect(reachOf(new URL(SERVER), specOf({ reach: 'public' }))).toBe('public');
  expect(() => checkScheme(new URL('http://login.example.com'), spec)).toThrow('does not use https');
  expect(() => checkScheme(new URL('javascript:void 0'), spec)).toThrow('no web address');
});

test.each([
  [{ oauth: 'client-credentials' }, 'needs "issuer", "clientId" and "clientSecret"'],
  [{ oauth: { clientId: 'a', clientSecret: 'b' } }, 'cannot choose where the secret is sent'],
  [{ oauth: true, instances: 'shared' }, 'cannot share a session'],
  [{ oauth: 'shared', headers: { Authorization: 'x' } }, 'sets the Authorization header'],
  [{ oauth: {}, url: 'http://mcp.example.com' }, 'only over https'],
  [{ oauth: {}, url: undefined, npm: 'a' }, 'only to url servers'],
])('the entry %j is refused', (entry, reason) => {
  const { error } = serverSpecSchema.safeParse({ url: SERVER, ...entry });
  expect(error?.issues.map(({ message }) => message)).toEqual([expect.stringContaining(reason)]);
});
