import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectionFromUrl, openDatabase } from '../../core/db/database.js';
import { serverSpecSchema } from '../../core/model/server.js';
import { Outbound } from '../../core/net/outbound.js';
import { Keyring } from '../../core/secrets/keyring.js';
import { KnownSecrets } from '../../core/secrets/known-secrets.js';
import { Account } from '../../gateway/connections/account.js';
import { ConnectionStore } from '../../gateway/connections/connection-store.js';
import { OAuthClient } from '../../gateway/connections/oauth-client.js';
import { ownUrls } from '../../gateway/connections/own-urls.js';
import { ServerAccess } from '../../gateway/connections/server-access.js';
import { webListener } from '../sandbox/listeners.js';
import { createDatabase } from '../support/database.js';
import { startProvider } from '../support/oidc-provider.js';
import { startProtectedServer } from './protected-server.js';

const URLS = ownUrls('https://gateway.example.com');
const DECLARED = { clientId: 'declared', clientSecret: 'a secret: with+signs' };

let database, store, provider, upstream;

beforeAll(async () => {
  database = await openDatabase(connectionFromUrl(await createDatabase()), pino({ level: 'silent' }));
  store = new ConnectionStore(database.prisma, { keyring: Keyring.create() });
  const grants = ['authorization_code', 'refresh_token'];
  provider = await startProvider({
    clients: [
      {
        client_id: 'declared',
        client_secret: DECLARED.clientSecret,
        redirect_uris: [URLS.callback],
        grant_types: grants,
      },
    ],
  });
  upstream = await startProtectedServer(provider);
});

afterAll(async () => {
  upstream?.close();
  await Promise.all([provider?.close(), database?.close()]);
});

function clientOf({ url = upstream.url, ...oauth }) {
  const spec = serverSpecSchema.parse({ url, oauth: { issuer: provider.issuer, ...oauth } });
  return new OAuthClient(spec, new Outbound({}), { fill: (values) => values });
}

/** A connection whose token is due, and a way to hold it as each of several replicas would. */
async function dueConnection() {
  const client = clientOf(DECLARED);
  const { url, authorization } = await client.begin(URLS, []);
  const grant = await client.finish(authorization, new URL(await provider.signIn(url, 'dev')));
  const key = { serverId: randomUUID(), owner: 'shared', binding: 'b' };
  const stored = await store.put(key, 'dev', {
    ...grant,
    tokens: { ...grant.tokens, renewAt: 0, expiresAt: 0 },
  });
  const replica = (beforeRefresh = async () => {}) =>
    new Account(stored, {
      store,
      hasDeclaredClient: true,
      refresh: (terms, token) => beforeRefresh().then(() => client.refresh(terms, token)),
      onGrant: () => {},
      onExpired: () => {},
      unusable: () => new Error('not connected'),
    });
  return { key, grant, replica };
}

test('of four replicas one spends the refresh token, and all get its result', async () => {
  const { grant, replica } = await dueConnection();
  const tokens = await Promise.all([1, 2, 3, 4].map(() => replica().token.get()));
  const refreshes = provider.granted('refresh_token');
  expect(refreshes).toHaveLength(1);
  expect(tokens).toEqual(Array(4).fill(refreshes[0].answer.access_token));
  expect(JSON.stringify(grant)).not.toContain(DECLARED.clientSecret);
});

test('a replica takes in what another connects and drops, and a renewed token without a stir', async () => {
  const spec = serverSpecSchema.parse({ url: upstream.url, oauth: 'per-user' });
  const options = { store, known: new KnownSecrets(), publicUrl: () => 'https://gateway.example.com' };
  const access = new ServerAccess({ id: randomUUID(), name: 'wiki', spec }, options);
  const changes = [];
  access.on('changed', (user) => changes.push(user));
  const key = { serverId: access.server.id, owner: 'dev', binding: access.binding };
  const grantOf = (token) => ({ client: {}, tokens: { access: token } });
  const seen = async () => {
    await access.refresh();
    return [
      await access
        .bearerOf('dev')
        .token()
        .catch(({ fault }) => fault),
      changes.splice(0),
    ];
  };

  const stored = await store.put(key, 'dev', grantOf('first'));
  expect(await seen()).toEqual(['first', ['dev']]);
  expect(await seen()).toEqual(['first', []]);
  await store.replace(stored, grantOf('renewed'));
  expect(await seen()).toEqual(['renewed', []]);
  await store.put(key, 'dev', grantOf('second'));
  expect(await seen()).toEqual(['second', ['dev']]);
  await store.remove(key);
  expect(await seen()).toEqual(['not-connected', ['dev']]);
});

test('a refresh does not bring back a connection that was dropped meanwhile', async () => {
  const { key, replica } = await dueConnection();
  await expect(replica(() => store.remove(key)).token.get()).rejects.toThrow('not connected');
  expect(await store.find(key)).toEqual([]);
});

test("tokens that are moved to another user's row do not open", async () => {
  const { key } = await dueConnection();
  await database.prisma.connection.updateMany({ where: key, data: { owner: 'another' } });
  expect(await store.find({ serverId: key.serverId })).toMatchObject([
    { owner: 'another', grant: undefined },
  ]);
});

test('a provider may bend the rules of registration, and never unescape a Basic pair', async () => {
  const sent = [];
  const lax = await webListener((request, response) => {
    sent.push(request.headers.authorization);
    const answers = {
      '/register': { client_id: 'my-client', client_secret: 'my_secret.1' },
      '/token': { access_token: 'token', token_type: 'Bearer' },
    };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answers[request.url]));
  });
  const client = clientOf({ allowOrigins: [lax.url] });
  const found = await client.discover();
  const changes = {
    registration_endpoint: `${lax.url}register`,
    token_endpoint: `${lax.url}token`,
    token_endpoint_auth_methods_supported: undefined,
  };
  client.discover = async () => ({ ...found, provider: { ...found.provider, ...changes } });
  const { authorization } = await client.begin(URLS, []);
  expect((await client.refresh(authorization.terms, 'lasting')).tokens).toEqual({
    access: 'token',
    refresh: 'lasting',
  });
  expect(sent).toEqual([undefined, `Basic ${btoa('my-client:my_secret.1')}`]);
});

test('a wrong client secret is named as such', async () => {
  const client = clientOf({ ...DECLARED, clientSecret: 'wrong' });
  await expect(client.clientCredentials()).rejects.toThrow('refused (invalid_client)');
});

test.each([
  [{ client_id_metadata_document_supported: true }, `client_id=${encodeURIComponent(URLS.clientDocument)}`],
  [{}, `with the redirect URI ${URLS.callback}`],
  [{ code_challenge_methods_supported: ['plain'] }, 'does not offer the code flow with PKCE'],
])('at a provider without registration that says %j', async (says, outcome) => {
  const client = clientOf({});
  const found = await client.discover();
  client.discover = async () => ({
    ...found,
    provider: { ...found.provider, registration_endpoint: undefined, ...says },
  });
  expect(await client.begin(URLS, []).then(({ url }) => url, String)).toContain(outcome);
});
