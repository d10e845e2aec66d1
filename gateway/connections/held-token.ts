import { ProviderError, type Tokens } from './grant.js';

/** After a provider has failed, calls get the same answer for this long without asking it. */
const FAILURE_PAUSE_MS = 1000;
/** A server that refuses every token sets off one renewal in this time, not one per request. */
const REFUSAL_PAUSE_MS = 30_000;

export interface TokenSource {
  current(): Tokens | undefined;
  renew(): Promise<Tokens>;
}

/** Hands out an access token that is fit to send. However many ask at once, it is renewed once. */
export class HeldToken {
  renewal: Promise<Tokens> | undefined;
  private refusal: { readonly token: string; readonly at: number } | undefined;
  private failure: { readonly error: ProviderError; readonly at: number } | undefined;

  constructor(private readonly source: TokenSource) {}

  async get(): Promise<string> {
    const tokens = this.source.current();
    const isGoodUntil = (time = Infinity): boolean =>
      Date.now() < time && tokens?.access !== this.refusal?.token;
    if (tokens && isGoodUntil(tokens.renewAt)) return tokens.access;
    try {
      return (await (this.renewal ??= this.renew().finally(() => (this.renewal = undefined)))).access;
    } catch (error) {
      // Renewing starts early, so a short outage of the provider stops no call.
      if (error instanceof ProviderError && tokens && isGoodUntil(tokens.expiresAt)) return tokens.access;
      throw error;
    }
  }

  /** The server has turned this token down, so the next request needs a new one. */
  refuse(token: string): void {
    const isTooSoon = this.refusal !== undefined && Date.now() - this.refusal.at < REFUSAL_PAUSE_MS;
    if (token === this.source.current()?.access && !isTooSoon) this.refusal = { token, at: Date.now() };
  }

  private async renew(): Promise<Tokens> {
    if (this.failure && Date.now() - this.failure.at < FAILURE_PAUSE_MS) throw this.failure.error;
    try {
      const tokens = await this.source.renew();
      // Some providers hand out the same token again.
      if (this.refusal?.token === tokens.access) this.refusal = { ...this.refusal, token: '' };
      return tokens;
    } catch (error) {
      if (error instanceof ProviderError) this.failure = { error, at: Date.now() };
      throw error;
    }
  }
}
