import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { guardedFetch, type GuardedRequest, type GuardedResponse } from '../../core/net/guarded-client.js';
import { guardedDispatcher } from '../../core/net/guarded-dispatcher.js';
import type { Endpoint } from './endpoints.js';
import { junkAnswer, LookupError } from './lookup-error.js';
import { RateLimit } from './rate-limit.js';
import type { SourceTerms } from './source-terms.js';

/** A longer wait for a turn would hold up a server's first score. The look-up is tried again later. */
const PATIENCE_MS = 2000;

interface Question extends Pick<GuardedRequest, 'accept' | 'json'> {
  /** Lets an answer that is not JSON through, as text. */
  readonly orText?: boolean;
}

/** Gets the JSON at a path below one source's address. Rejects with a LookupError or a FetchError. */
export type Ask = (path: string, question?: Question) => Promise<unknown>;

/** The line to one registry, counter or database. */
export class FactSource {
  private readonly dispatcher: Dispatcher;
  private readonly limit: RateLimit;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly terms: SourceTerms,
  ) {
    this.dispatcher = guardedDispatcher('configured', endpoint.proxyEnv, endpoint.tls);
    this.limit = new RateLimit((endpoint.authorization && terms.quotasWithToken) || terms.quotas);
  }

  async ask(path: string, question: Question, signal: AbortSignal): Promise<unknown> {
    let response = await this.send(path, question, signal);
    if (response.isLimited) response = await this.send(path, question, signal);
    if (response.status !== 200) throw refusal(response.isLimited ? 429 : response.status);
    try {
      return JSON.parse(response.text);
    } catch {
      if (question.orText) return response.text;
      throw junkAnswer('JSON');
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async send(
    path: string,
    question: Question,
    signal: AbortSignal,
  ): Promise<GuardedResponse & { isLimited: boolean }> {
    await this.awaitTurn(signal);
    const { base, authorization } = this.endpoint;
    const { deadlineMs, maxBytes } = this.terms;
    const request = {
      ...question,
      url: new URL(base.href + path),
      authorization,
      deadlineMs,
      maxBytes,
      signal,
    };
    const response = await guardedFetch(this.dispatcher, request);
    return { ...response, isLimited: this.limit.note(response, Date.now()) };
  }

  private async awaitTurn(signal: AbortSignal): Promise<void> {
    const now = Date.now();
    const slot = this.limit.nextSlot(now);
    if (slot - now > PATIENCE_MS)
      throw new LookupError(
        'outage',
        `its rate limit allows no request before ${new Date(slot).toISOString()}`,
      );
    this.limit.take(slot);
    if (slot > now) await sleep(slot - now, undefined, { signal });
  }
}

function refusal(status: number): LookupError {
  if (status === 404 || status === 410)
    return new LookupError('missing', `it has no such entry (HTTP ${status})`);
  if (status === 401 || status === 403)
    return new LookupError('outage', `it refused access (HTTP ${status}); check the credentials for it`);
  if (status === 429) return new LookupError('outage', 'its rate limit has been reached');
  return new LookupError('outage', `it answered with HTTP ${status}`);
}
