import * as oauth from 'openid-client';
import { PRODUCT } from '../../core/config/product.js';
import { OperatorError } from '../../core/model/errors.js';
import type { ServerSpec } from '../../core/model/server.js';
import { type Ask, oauthFetch } from '../../core/net/oauth-fetch.js';
import type { Outbound } from '../../core/net/outbound.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { quoted } from '../../core/text/printable.js';
import { asRegistration, basicAuthentication } from './allowances.js';
import { scopesIn } from './challenge.js';
import { discover, type Discovered } from './discovery.js';
import { type Client, type Grant, ProviderError, type ProviderMetadata, type Terms } from './grant.js';
import { clientMetadata, type OwnUrls } from './own-urls.js';
import { checkScheme, lineTo } from './provider-line.js';

/** A token is renewed this long before its end, or a fifth of its life if that is less. */
const RENEW_AHEAD_MS = 60_000;
const SECRET_METHODS = ['client_secret_basic', 'client_secret_post'];

/** What must be remembered while a person is at the provider. */
export interface Authorization {
  readonly terms: Terms;
  readonly state: string;
  readonly verifier: string;
}

/** The gateway as an OAuth client of one server's provider. It keeps nothing. */
export class OAuthClient {
  private readonly ask: Ask;

  constructor(
    private readonly spec: ServerSpec,
    outbound: Outbound,
    private readonly secrets: SecretStore,
  ) {
    this.ask = lineTo(spec, outbound);
  }

  /** Undefined if the server shows no sign of OAuth. */
  discover(): Promise<Discovered | undefined> {
    return discover(this.spec, this.ask);
  }

  /** A provider that a person can be sent to. */
  async discoverForPeople(): Promise<Discovered> {
    const found = await this.mustDiscover();
    const {
      issuer,
      authorization_endpoint: page,
      code_challenge_methods_supported: methods,
    } = found.provider;
    if (page === undefined || !methods?.includes('S256'))
      throw new ProviderError(
        `The provider ${quoted(issuer)} does not offer the code flow with PKCE (S256).`,
      );
    checkScheme(new URL(page), this.spec);
    return found;
  }

  async begin(
    urls: OwnUrls,
    wanted: readonly string[],
  ): Promise<{ url: string; authorization: Authorization }> {
    const found = await this.discoverForPeople();
    const { provider, resource } = found;
    // Asked for by itself, offline access would take the place of the provider's default scopes.
    const offline = found.offersOfflineAccess && found.scopes.length > 0 ? ['offline_access'] : [];
    const scopes = [...new Set([...(this.spec.oauth?.scopes ?? [...found.scopes, ...offline]), ...wanted])];
    const client = this.declaredClient(provider) ?? (await this.register(found, urls, scopes));
    const terms = { provider, client, resource, scopes };
    const [state, verifier] = [oauth.randomState(), oauth.randomPKCECodeVerifier()];
    const url = oauth.buildAuthorizationUrl(this.configuration(terms), {
      redirect_uri: urls.callback,
      state,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      resource,
      ...scopeParameter(scopes),
      // OpenID Connect grants offline access only with this.
      ...(scopes.includes('offline_access') && { prompt: 'consent' }),
    });
    return { url: url.href, authorization: { terms, state, verifier } };
  }

  /** Checks `state` and `iss` before the code is sent anywhere. */
  finish({ terms, state, verifier }: Authorization, returnedTo: URL): Promise<Grant> {
    const checks = { expectedState: state, pkceCodeVerifier: verifier };
    return this.obtain(terms, (config, parameters) =>
      oauth.authorizationCodeGrant(config, returnedTo, checks, parameters),
    );
  }

  async refresh(terms: Terms, token: string): Promise<Grant> {
    const grant = await this.obtain(terms, (config, parameters) =>
      oauth.refreshTokenGrant(config, token, parameters),
    );
    // A provider that does not rotate it leaves it out.
    return { ...grant, tokens: { ...grant.tokens, refresh: grant.tokens.refresh ?? token } };
  }

  /** Tokens for the gateway itself. */
  async clientCredentials(): Promise<Grant> {
    const terms = await this.ownTerms();
    return this.obtain(terms, (config, parameters) =>
      oauth.clientCredentialsGrant(config, { ...parameters, ...scopeParameter(terms.scopes) }),
    );
  }

  async revoke(grant: Grant): Promise<void> {
    const { refresh, access } = grant.tokens;
    if (grant.provider.revocation_endpoint === undefined) return;
    await oauth.tokenRevocation(this.configuration(grant), refresh ?? access).catch(explain(grant.provider));
  }

  private async mustDiscover(): Promise<Discovered> {
    const found = await this.discover();
    if (found) return found;
    throw new ProviderError('The server publishes no OAuth metadata. Name its provider as "oauth.issuer".');
  }

  private async ownTerms(): Promise<Terms> {
    const { provider, resource, scopes } = await this.mustDiscover();
    const client = this.declaredClient(provider);
    if (!client) throw new Error('Client credentials need a client');
    return { provider, client, resource, scopes: this.spec.oauth?.scopes ?? scopes };
  }

  private declaredClient(provider: ProviderMetadata): Client | undefined {
    const id = this.declared('clientId');
    if (id === undefined) return undefined;
    return {
      id,
      method: this.spec.oauth?.clientSecret === undefined ? 'none' : methodAt(provider, SECRET_METHODS),
    };
  }

  private declared(key: 'clientId' | 'clientSecret'): string | undefined {
    const text = this.spec.oauth?.[key];
    return text && this.secrets.fill({ text }).text;
  }

  /**
   * Each connection is a client of its own, so one that the provider has forgotten stands in nobody's way.
   * A metadata document comes second, since most providers cannot reach a company's gateway to fetch it.
   */
  private async register(
    { provider, metadataUrl }: Discovered,
    urls: OwnUrls,
    scopes: readonly string[],
  ): Promise<Client> {
    if (provider.registration_endpoint === undefined) {
      if (provider.client_id_metadata_document_supported && urls.clientDocument.startsWith('https:'))
        return { id: urls.clientDocument, method: 'none' };
      throw new ProviderError(
        `The provider ${quoted(provider.issuer)} takes only clients that are registered in advance. Register ${PRODUCT.title} there with the redirect URI ${urls.callback} and set "oauth.clientId".`,
      );
    }
    const method = methodAt(provider, ['none', ...SECRET_METHODS]);
    const metadata = {
      ...clientMetadata(urls),
      token_endpoint_auth_method: method,
      ...scopeParameter(scopes),
    };
    const guarded = oauthFetch(async (request) => asRegistration(await this.ask(request)));
    const registered = await oauth
      .dynamicClientRegistration(metadataUrl, metadata, undefined, {
        // The library reads the metadata again, and must see the very document that was checked.
        [oauth.customFetch]: (url, options) =>
          options.method === 'GET' ? Promise.resolve(Response.json(provider)) : guarded(url, options),
        execute: [oauth.allowInsecureRequests],
      })
      .catch(explain(provider));
    const {
      client_id: id,
      client_secret: secret,
      token_endpoint_auth_method: given,
    } = registered.clientMetadata();
    return { id, secret, method: typeof given === 'string' ? given : method };
  }

  private configuration({ provider, client }: Terms): oauth.Configuration {
    const secret = client.method === 'none' ? undefined : (client.secret ?? this.declared('clientSecret'));
    const bySecret = client.method === 'client_secret_post' ? oauth.ClientSecretPost : basicAuthentication;
    const config = new oauth.Configuration(
      provider,
      client.id,
      undefined,
      secret ? bySecret(secret) : oauth.None(),
    );
    config[oauth.customFetch] = oauthFetch(this.ask);
    // The line has its own rule for plain http, which knows what the admin named.
    oauth.allowInsecureRequests(config);
    return config;
  }

  private async obtain(
    terms: Terms,
    request: (
      config: oauth.Configuration,
      parameters: { resource: string },
    ) => Promise<oauth.TokenEndpointResponse>,
  ): Promise<Grant> {
    const { provider, client, resource } = terms;
    const askedAt = Date.now();
    const answer = await request(this.configuration(terms), { resource }).catch(explain(provider));
    if (answer.token_type !== 'bearer' || !/^[!-~]+$/.test(answer.access_token))
      throw new ProviderError(
        `The provider ${quoted(provider.issuer)} issued something other than a bearer token.`,
      );
    // Some write 0 for a token without end.
    const lifeMs = answer.expires_in ? answer.expires_in * 1000 : undefined;
    const times = lifeMs && {
      expiresAt: askedAt + lifeMs,
      renewAt: askedAt + lifeMs - Math.min(RENEW_AHEAD_MS, lifeMs / 5),
    };
    return {
      provider,
      client,
      resource,
      scopes: answer.scope ? scopesIn(answer.scope) : terms.scopes,
      tokens: { access: answer.access_token, refresh: answer.refresh_token, ...times },
    };
  }
}

function scopeParameter(scopes: readonly string[]): { scope: string } | undefined {
  return scopes.length > 0 ? { scope: scopes.join(' ') } : undefined;
}

/** The first of ours that the provider supports. RFC 8414 makes Basic the default. */
function methodAt(
  { token_endpoint_auth_methods_supported: supported }: ProviderMetadata,
  ours: readonly string[],
): string {
  return ours.find((method) => supported?.includes(method)) ?? 'client_secret_basic';
}

/** The library's errors carry whole answers, tokens included, so none is passed on. */
function explain({ issuer }: ProviderMetadata): (error: unknown) => never {
  const provider = `The provider ${quoted(issuer)}`;
  return (error) => {
    const cause = error instanceof Error ? error.cause : undefined;
    if (cause instanceof OperatorError) throw cause;
    if (error instanceof oauth.ResponseBodyError || error instanceof oauth.AuthorizationResponseError) {
      const code = /^[a-z_]{1,40}$/.test(error.error) ? error.error : 'an unreadable code';
      throw new ProviderError(`${provider} refused (${code}).`, code);
    }
    if (cause instanceof Response) throw new ProviderError(`${provider} answered with HTTP ${cause.status}.`);
    const flaw =
      cause instanceof Error && cause.name === 'OperationProcessingError' ? ` (${cause.message})` : '';
    throw new ProviderError(`${provider} gave an answer that cannot be used${flaw}.`);
  };
}
