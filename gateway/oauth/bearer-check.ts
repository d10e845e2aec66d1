import type { Logger } from 'pino';
import { OperatorError } from '../../core/model/errors.js';
import type { Credential } from '../identity/credential.js';
import type { Directory } from '../identity/directory.js';
import { type Person, type Principal, whyInactive } from '../identity/principal.js';
import type { CompanyTokens } from './company-tokens.js';

const JWT_SHAPE = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
const NOT_VALID = 'The token is unknown, has expired or was revoked.';
const FAULT_LOG_GAP_MS = 10_000;

export interface Admitted {
  readonly principal: Principal;
  /** Of an access token, which its client can replace without losing its session. */
  readonly expiresAt?: number;
  /** True where we ourselves keep the grant behind it, and so know the moment that it ends. */
  readonly hasGrant?: boolean;
}

export interface Refused {
  readonly status: 401 | 403 | 503;
  readonly message: string;
  readonly neededScopes?: readonly string[];
}

const invalid = (message: string): Refused => ({ status: 401, message });
const elsewhere = (endpoint: string): Refused => invalid(`The token's audience is not ${endpoint}.`);

function inactive(holder: Person): Refused {
  return { status: holder.state === 'unmapped' ? 403 : 401, message: whyInactive(holder) };
}

/** Judges the three kinds of token that an MCP endpoint takes: an `mcp` token, our own OAuth token, and a company's JWT. */
export class BearerCheck {
  private faultLoggedAt = -Infinity;

  constructor(
    private readonly directory: Directory,
    private readonly companyTokens: CompanyTokens,
    private readonly log: Logger,
  ) {}

  check(token: string, endpoint: string): Admitted | Refused | Promise<Admitted | Refused> {
    const { directory } = this;
    if (
      token.startsWith('eyJ') &&
      Object.keys(directory.settings.providers).length > 0 &&
      JWT_SHAPE.test(token)
    )
      return this.checkJwt(token, endpoint).catch((error: unknown) => this.fault(error));
    const principal = directory.authenticate(token, 'mcp');
    if (principal) return { principal };
    const credential = directory.lookUp(token);
    if (credential?.kind === 'access') return this.checkAccessToken(credential, endpoint);
    if (credential?.kind === 'mcp' && credential.holder.state !== 'active')
      return inactive(credential.holder);
    return invalid(directory.whyRefused(token, 'mcp') ?? NOT_VALID);
  }

  private checkAccessToken({ grantId, expiresAt }: Credential, endpoint: string): Admitted | Refused {
    const grant = this.directory.settings.oauth.enabled ? this.directory.find(grantId) : undefined;
    if (!grant || Math.min(expiresAt, grant.expiresAt) <= Date.now()) return invalid(NOT_VALID);
    if (grant.endpoint !== endpoint) return elsewhere(endpoint);
    if (grant.holder.state !== 'active') return inactive(grant.holder);
    return { principal: this.directory.use(grant), expiresAt, hasGrant: true };
  }

  private async checkJwt(token: string, endpoint: string): Promise<Admitted | Refused> {
    const found = await this.companyTokens.check(token);
    if (typeof found === 'string') return invalid(found);
    const { tokenId, holder, expiresAt, endpoints, neededScopes } = found;
    if (expiresAt <= Date.now()) return invalid('The token has expired.');
    if (endpoints !== 'all' && !endpoints.includes(endpoint)) return elsewhere(endpoint);
    if (neededScopes)
      return { status: 403, message: `The token needs the scopes ${neededScopes.join(', ')}.`, neededScopes };
    if (holder.state !== 'active') return inactive(holder);
    return { principal: this.directory.acceptOutside(tokenId, holder), expiresAt };
  }

  /** Not a 401, which would make the client throw away a token that may well be good. */
  private fault(error: unknown): Refused {
    if (performance.now() - this.faultLoggedAt >= FAULT_LOG_GAP_MS) {
      this.faultLoggedAt = performance.now();
      if (error instanceof OperatorError) this.log.error(error.message);
      else this.log.error({ err: error }, 'A token could not be checked');
    }
    return { status: 503, message: "The token cannot be checked just now; the gateway's log says why." };
  }
}
