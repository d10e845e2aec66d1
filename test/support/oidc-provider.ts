import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import { Provider } from 'oidc-provider';

const SCOPES = ['read', 'write'];
const SIGN_IN_PAGE = `<!doctype html><html lang="en"><title>Provider</title><form method="post">
<label>Account <input name="account"></label> <button>Sign in</button> <button name="refuse" value="yes">Refuse</button>
</form></html>`;

/**
 * A real oidc-provider on loopback. Its sign-in page takes any account name and grants all that is asked.
 * Access tokens for a `resource` are JWTs with that audience. Refresh tokens rotate, and a reused one ends its grant.
 *
 * `accounts` holds further claims by account name, and `configuration` replaces sections of the provider's own.
 * `accessSeconds`, `accounts` and `isDown` may be changed on the result while it runs.
 */
export async function startProvider({
  clients = [],
  accounts = {},
  accessSeconds = 600,
  configuration = {},
} = {}) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const key = { ...(await exportJWK(privateKey)), kid: randomUUID(), alg: 'RS256', use: 'sig' };

  const running = {
    issuer,
    accounts,
    accessSeconds,
    isDown: false,
    /** Signs tokens that the provider itself would never issue. */
    signing: { privateKey, kid: key.kid },
    /** Every request but those of the sign-in page, as `{path, params, status, answer}`. */
    requests: [],
    granted: (type) =>
      running.requests.filter(({ path, params }) => path === '/token' && params.grant_type === type),
    signIn: (url, account) => signIn(issuer, url, account),
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };

  const provider = new Provider(issuer, {
    clients,
    jwks: { keys: [key] },
    cookies: { keys: [randomUUID()] },
    scopes: ['openid', 'offline_access', ...SCOPES],
    claims: {
      openid: ['sub'],
      email: ['email'],
      profile: ['name', 'preferred_username'],
      groups: ['groups'],
    },
    conformIdTokenClaims: false,
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...running.accounts[sub] }) }),
    extraTokenClaims: (_context, token) => running.accounts[token.accountId],
    rotateRefreshToken: true,
    ttl: {
      AccessToken: () => running.accessSeconds,
      ClientCredentials: () => running.accessSeconds,
      ...Object.fromEntries(
        ['Grant', 'IdToken', 'Interaction', 'RefreshToken', 'Session'].map((kind) => [kind, 3600]),
      ),
    },
    ...configuration,
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      clientCredentials: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: SCOPES.join(' '),
          accessTokenFormat: 'jwt',
        }),
      },
      ...configuration.features,
    },
  });
  provider.use(async (context, next) => {
    await next();
    const { path, status, body: answer, oidc } = context;
    running.requests.push({ path, params: { ...context.query, ...oidc?.body }, status, answer });
  });
  const serve = provider.callback();
  server.on('request', (request, response) => {
    if (running.isDown) response.writeHead(503).end();
    else if (!request.url.startsWith('/interaction/')) void serve(request, response);
    else interact(provider, request, response).catch((error) => response.writeHead(400).end(String(error)));
  });
  return Object.assign(running, { provider });
}

async function interact(provider, request, response) {
  const { prompt, params, session, grantId } = await provider.interactionDetails(request, response);
  const finish = (result) => provider.interactionFinished(request, response, result);
  if (prompt.name === 'login') {
    if (request.method === 'GET')
      return response.writeHead(200, { 'content-type': 'text/html' }).end(SIGN_IN_PAGE);
    const form = new URLSearchParams(await text(request));
    return finish(
      form.has('refuse') ? { error: 'access_denied' } : { login: { accountId: form.get('account') } },
    );
  }
  const grant = grantId
    ? await provider.Grant.find(grantId)
    : new provider.Grant({ accountId: session.accountId, clientId: params.client_id });
  const { missingOIDCScope = [], missingResourceScopes = {} } = prompt.details;
  grant.addOIDCScope(missingOIDCScope.join(' '));
  for (const [resource, scopes] of Object.entries(missingResourceScopes))
    grant.addResourceScope(resource, scopes.join(' '));
  return finish({ consent: { grantId: await grant.save() } });
}

/** Goes through the provider's pages as a fresh browser does, and returns the URL that it is sent back to. No account refuses. */
async function signIn(issuer, start, account) {
  const cookies = new Map();
  const visit = async (url, body) => {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(';')))
      cookies.set(pair.split('=')[0], pair);
    const page = await response.text();
    if (page === SIGN_IN_PAGE)
      return visit(url, new URLSearchParams(account ? { account } : { refuse: 'yes' }));
    if (!response.headers.has('location'))
      throw new Error(`The provider answered ${response.status}: ${page}`);
    const next = new URL(response.headers.get('location'), url);
    return next.origin === issuer ? visit(next) : next.href;
  };
  return visit(start);
}
