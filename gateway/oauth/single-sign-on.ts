import * as client from 'openid-client';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { type Assertion, assertionOf, claimAt } from './claims.js';
import { causeOf, ProviderError, type ProviderLink } from './provider-link.js';

/** What the browser keeps while it is away at the provider. */
export interface Attempt {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

/** OpenID Connect's code flow with one provider. */
export class SingleSignOn {
  constructor(
    private readonly link: ProviderLink,
    private readonly secrets: SecretStore,
    private readonly redirectUri: string,
  ) {}

  async begin(): Promise<{ url: string; attempt: Attempt }> {
    const attempt = {
      state: client.randomState(),
      nonce: client.randomNonce(),
      verifier: client.randomPKCECodeVerifier(),
    };
    const url = client.buildAuthorizationUrl(await this.configuration(), {
      redirect_uri: this.redirectUri,
      scope: [...new Set(['openid', ...this.link.settings.scopes])].join(' '),
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, attempt };
  }

  /** Undefined where the provider, or the person, said no. The provider's tokens are not kept. */
  async finish(query: string, { state, nonce, verifier }: Attempt): Promise<Assertion | undefined> {
    const { name, settings } = this.link;
    const configuration = await this.configuration();
    try {
      const tokens = await client.authorizationCodeGrant(
        configuration,
        new URL(`${this.redirectUri}${query}`),
        {
          expectedState: state,
          expectedNonce: nonce,
          pkceCodeVerifier: verifier,
        },
      );
      const claims = tokens.claims();
      if (!claims) throw new Error('it sent no ID token');
      const asksMore =
        claimAt(claims, settings.groupsClaim) === undefined &&
        configuration.serverMetadata().userinfo_endpoint;
      const more = asksMore ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub) : {};
      const assertion = assertionOf({ ...more, ...claims }, settings);
      if (!assertion) throw new Error('it named no usable subject');
      // Many providers leave the claim out for somebody in no group.
      return { ...assertion, groups: assertion.groups ?? [], issuedAt: Date.now() };
    } catch (error) {
      if (error instanceof client.AuthorizationResponseError && error.error === 'access_denied')
        return undefined;
      throw new ProviderError(`Signing in through ${name} failed: ${causeOf(error)}.`);
    }
  }

  private configuration(): Promise<client.Configuration> {
    const { clientId = '', clientSecret = '' } = this.link.settings;
    return this.link.configuration(clientId, this.secrets.fill({ clientSecret }).clientSecret);
  }
}
