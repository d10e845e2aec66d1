import { setTimeout as sleep } from 'node:timers/promises';
import * as jose from 'jose';
import * as client from 'openid-client';
import { messageOf, OperatorError } from '../../core/model/errors.js';
import type { ProviderSettings } from '../../core/model/sign-in.js';
import { secureUrl } from '../../core/model/urls.js';
import { type Ask, oauthFetch } from '../../core/net/oauth-fetch.js';
import { quoted } from '../../core/text/printable.js';

const METADATA_KEPT_MS = 3_600_000;
const KEYS_KEPT_MS = 300_000;
/** Anybody can send a token that names an unknown key, so the provider is asked no more often than this. */
const COOLDOWN_MS = 2000;

/** The fault is not the caller's: the provider is down, or is set up wrongly. */
export class ProviderError extends OperatorError {}

/** The library's own message says little more than that something went wrong. */
export function causeOf(error: unknown): string {
  if (error instanceof client.ResponseBodyError || error instanceof client.AuthorizationResponseError)
    return `it answered ${quoted(error.error)}`;
  if (!(error instanceof Error)) return messageOf(error);
  if (error.cause instanceof Response) return `it answered with HTTP ${error.cause.status}`;
  return error.cause instanceof Error ? causeOf(error.cause) : error.message;
}

/** What a company's provider publishes about itself: its endpoints and its keys. */
export class ProviderLink {
  private readonly fetch: client.CustomFetch;
  private discovered: { readonly metadata: Promise<client.ServerMetadata>; until: number } | undefined;
  private keys:
    { readonly uri: string; readonly set: ReturnType<typeof jose.createRemoteJWKSet> } | undefined;
  private keysFailed: { readonly error: ProviderError; readonly until: number } | undefined;

  constructor(
    readonly name: string,
    readonly settings: ProviderSettings,
    ask: Ask,
  ) {
    this.fetch = oauthFetch(async (request) => {
      if (!secureUrl.safeParse(request.url.href).success)
        throw new Error('it names an endpoint without https');
      return ask(request);
    });
  }

  /** Us as this provider's client. */
  async configuration(clientId: string, secret: string | undefined): Promise<client.Configuration> {
    const metadata = await this.metadata();
    // Providers disagree on how a secret is encoded in the header, and all agree on the body.
    const takesBody = metadata.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const withSecret = takesBody ? client.ClientSecretPost : client.ClientSecretBasic;
    const configuration = new client.Configuration(
      metadata,
      clientId,
      {},
      secret ? withSecret(secret) : client.None(),
    );
    configuration[client.customFetch] = this.fetch;
    // Our own fetch allows plain http to loopback alone.
    client.allowInsecureRequests(configuration);
    client.enableNonRepudiationChecks(configuration);
    return configuration;
  }

  /** A key that is not known yet is looked for at the provider, which is how rotation arrives. */
  readonly keyFor: jose.JWTVerifyGetKey = async (header, token) => {
    const set = await this.keySet();
    const wasCoolingDown = set.coolingDown;
    return set(header, token).catch(async (error: unknown) => {
      if (!(error instanceof jose.errors.JWKSNoMatchingKey) || !wasCoolingDown) throw error;
      await sleep(COOLDOWN_MS);
      return set(header, token);
    });
  };

  private async keySet(): Promise<ReturnType<typeof jose.createRemoteJWKSet>> {
    const { jwks_uri: uri = '' } = await this.metadata();
    if (!URL.canParse(uri)) throw this.failure('it publishes no jwks_uri');
    if (this.keys?.uri !== uri) {
      const options = { cacheMaxAge: KEYS_KEPT_MS, cooldownDuration: COOLDOWN_MS };
      const set = jose.createRemoteJWKSet(new URL(uri), {
        ...options,
        [jose.customFetch]: () => this.fetchKeys(uri),
      });
      this.keys = { uri, set };
    }
    return this.keys.set;
  }

  private async fetchKeys(uri: string): Promise<Response> {
    if (this.keysFailed && this.keysFailed.until > Date.now()) throw this.keysFailed.error;
    try {
      const response = await this.fetch(uri, {
        method: 'GET',
        headers: {},
        body: undefined,
        redirect: 'manual',
      });
      if (response.status !== 200) throw new Error(`it answered with HTTP ${response.status}`);
      return response;
    } catch (error) {
      this.keysFailed = { error: this.failure(causeOf(error)), until: Date.now() + COOLDOWN_MS };
      throw this.keysFailed.error;
    }
  }

  private metadata(): Promise<client.ServerMetadata> {
    if (this.discovered && this.discovered.until > Date.now()) return this.discovered.metadata;
    const discovered = (this.discovered = {
      metadata: this.discover(),
      until: Date.now() + METADATA_KEPT_MS,
    });
    discovered.metadata.catch(() => (discovered.until = Date.now() + COOLDOWN_MS));
    return discovered.metadata;
  }

  private async discover(): Promise<client.ServerMetadata> {
    const { issuer } = this.settings;
    const by = (algorithm: 'oidc' | 'oauth2'): Promise<client.Configuration> =>
      client.discovery(new URL(issuer), 'gatehouse', {}, client.None(), {
        algorithm,
        [client.customFetch]: this.fetch,
        execute: [client.allowInsecureRequests],
      });
    const found = await by('oidc').catch((error: unknown) =>
      by('oauth2').catch(() => Promise.reject(this.failure(causeOf(error)))),
    );
    const metadata = found.serverMetadata();
    if (metadata.issuer !== issuer)
      throw this.failure(`it calls itself ${quoted(metadata.issuer)}, and "issuer" must be exactly that`);
    return metadata;
  }

  private failure(cause: string): ProviderError {
    return new ProviderError(`The identity provider ${this.name} cannot be used: ${cause}.`);
  }
}
