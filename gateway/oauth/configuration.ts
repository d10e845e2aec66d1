import { createHmac, generateKeyPairSync } from 'node:crypto';
import { type Configuration, errors, Provider } from 'oidc-provider';
import type { Outbound } from '../../core/net/outbound.js';
import type { Keys } from '../../core/secrets/keys.js';
import { noticePage } from '../http/notice-page.js';
import { networkOf } from '../identity/throttle.js';
import { type AdapterOptions, StoreAdapter } from './adapter.js';
import { askOver } from './ask.js';
import { fitMetadata, GRANT_TYPES, MAX_METADATA_BYTES } from './client-metadata.js';
import { endpointNamedBy, MCP_SCOPE, OAUTH_PATHS } from './endpoints.js';

const REQUEST_SECONDS = 1800;
const CODE_SECONDS = 60;
const FETCHES_PER_ADDRESS = 200;

const ADVICE: Readonly<Record<string, string>> = {
  invalid_client:
    'Remove this gateway from your client and add it again, so that the client introduces itself anew.',
  invalid_redirect_uri: 'The client asked to be answered at an address that it has not registered.',
};

export interface AuthorizationServerOptions extends AdapterOptions {
  readonly keys: Keys;
  readonly outbound: Outbound;
  readonly publicUrl: () => string;
}

/** oidc-provider, cut down to OAuth 2.1's code flow for one resource at a time. */
export function configurationOf(options: AuthorizationServerOptions): Configuration {
  const { directory, keys, publicUrl } = options;
  const { registration, accessTokenSeconds, grantDays } = directory.settings.oauth;
  const grantSeconds = grantDays * 86_400;
  const off = { enabled: false };
  return {
    adapter: (model) => new StoreAdapter(model, options),
    routes: OAUTH_PATHS,
    responseTypes: ['code'],
    scopes: [MCP_SCOPE],
    pkce: { required: () => true },
    clockTolerance: 0,
    allowOmittingSingleRegisteredRedirectUri: false,
    ttl: {
      AccessToken: accessTokenSeconds,
      AuthorizationCode: CODE_SECONDS,
      Grant: grantSeconds,
      RefreshToken: grantSeconds,
      Interaction: REQUEST_SECONDS,
      Session: REQUEST_SECONDS,
    },
    issueRefreshToken: (_context, client) => client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    revokeGrantPolicy: () => true,
    expiresWithSession: () => false,
    findAccount: (_context, accountId) =>
      directory.users.find(accountId)?.state === 'active'
        ? { accountId, claims: () => ({ sub: accountId }) }
        : undefined,
    // The library binds its cookie to this path, and the API's routes for the request lie below it.
    interactions: { url: (_context, { uid }) => `/api/v1/authorizations/${uid}` },
    cookies: { keys: [createHmac('sha256', keys.signing).update('gatehouse oauth cookies').digest('hex')] },
    // The library insists on a key. Nothing is ever signed with it, since access tokens are opaque.
    jwks: { keys: [generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' })] },
    clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'],
    // Most clients are programs on a desktop, with a loopback port or a scheme of their own, and few say so.
    clientDefaults: {
      application_type: 'native',
      grant_types: GRANT_TYPES,
      id_token_signed_response_alg: 'ES256',
    },
    extraClientMetadata: {
      properties: ['software_id'],
      validator: (_context, _key, _value, metadata) => fitMetadata(metadata),
    },
    // The gateway's own guard has checked the Origin already.
    clientBasedCORS: () => true,
    fetch: (url) => fetchForClient(new URL(url instanceof Request ? url.url : url), options),
    renderError(context, { error, error_description: cause = error }) {
      const { headers, html } = noticePage('This client cannot sign in', [
        ADVICE[error] ?? 'Nothing was shared. Start again from your client.',
        `Details: ${cause}.`,
      ]);
      context.set(headers);
      context.body = html;
    },
    features: {
      devInteractions: off,
      dPoP: off,
      pushedAuthorizationRequests: off,
      rpInitiatedLogout: off,
      userinfo: off,
      revocation: {
        enabled: true,
        allowedPolicy: (_context, client, token) => token.clientId === client.clientId,
      },
      registration: { enabled: registration, issueRegistrationAccessToken: false },
      clientIdMetadataDocument: { enabled: true, ack: 'draft-03' },
      resourceIndicators: {
        enabled: true,
        defaultResource: (_context, _client, granted) => granted ?? `${publicUrl()}/mcp`,
        useGrantedResource: () => true,
        getResourceServerInfo({ oidc }, resource) {
          if (Array.isArray(oidc.params?.resource)) throw new errors.InvalidTarget('name one resource');
          if (!endpointNamedBy(resource, publicUrl()))
            throw new errors.InvalidTarget('the resource is not an MCP endpoint of this gateway');
          return { scope: MCP_SCOPE, accessTokenFormat: 'opaque' };
        },
      },
    },
  };
}

/** A client's metadata document or its keys. A stranger chose the address, so it must be a public one. */
async function fetchForClient(
  url: URL,
  { directory, outbound, throttle }: AuthorizationServerOptions,
): Promise<Response> {
  if (url.protocol !== 'https:') throw new Error('A client named an address without https');
  // There is none on the consent page, whose visitor has signed in.
  const asker = Provider.ctx?.ip;
  if (asker !== undefined)
    await throttle.spend(`client documents for ${networkOf(asker)}`, FETCHES_PER_ADDRESS);
  const reach = directory.settings.oauth.privateClientOrigins.includes(url.origin) ? 'configured' : 'public';
  const { status, headers, text } = await askOver(outbound, reach)({ url });
  if (status !== 200 || text.length > MAX_METADATA_BYTES) throw new Error('A client gave no usable document');
  return new Response(text, { headers: { 'cache-control': String(headers['cache-control'] ?? '') } });
}
