import { decodeJwt, errors, type JWTPayload, jwtVerify } from 'jose';
import { quoted } from '../../core/text/printable.js';
import type { ProviderLink } from './provider-link.js';

/** Never `none`, and never a shared secret, for which a public key could be made to stand. */
const ALGORITHMS = ['RS', 'PS', 'ES']
  .flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`))
  .concat('EdDSA', 'Ed25519');
/** For a provider whose clock is ahead. Expiry is checked again by the caller, with no allowance. */
const CLOCK_TOLERANCE_SECONDS = 60;

/** The signed claims and whose they are, or a sentence saying why the token is refused. Throws if the provider cannot be asked. */
export async function verifyJwt(
  token: string,
  links: readonly ProviderLink[],
): Promise<{ link: ProviderLink; claims: JWTPayload } | string> {
  try {
    const { iss } = decodeJwt(token);
    const link = links.find(({ settings }) => settings.acceptTokens && settings.issuer === iss);
    if (!link) return `The token's issuer ${quoted(typeof iss === 'string' ? iss : '')} is not trusted here.`;
    const { issuer, clientId } = link.settings;
    const { payload: claims } = await jwtVerify(token, link.keyFor, {
      issuer,
      algorithms: ALGORITHMS,
      requiredClaims: ['sub', 'aud', 'exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    if (claims.cnf !== undefined) return 'The token is bound to a key, and so is not a bearer token.';
    if (claims.nonce !== undefined && [claims.aud].flat().includes(clientId))
      return 'This is an ID token, and an access token is needed.';
    return { link, claims };
  } catch (error) {
    if (error instanceof errors.JWTExpired) return 'The token has expired.';
    if (error instanceof errors.JOSEError) return `The token is not valid: ${error.message}.`;
    throw error;
  }
}
