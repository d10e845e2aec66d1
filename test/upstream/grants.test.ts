import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectionFromUrl, openDatabase } from '../../core/db/database.js';
import { serverSpecSchema } from '../../core/model/server.js';
import { Outbound } from '../../core/net/outbound.js';
import { Keyring } from '../../core/secrets/keyring.js';
import { Account } from '../../gateway/connections/account.js';
import { ConnectionStore } from '../../gateway/connections/connection-store.js';
import { OAuthClient } from '../../gateway/connections/oauth-client.js';
import { ownUrls } from '../../gateway/connections/own-urls.js';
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
