import { setTimeout as sleep } from 'node:timers/promises';
import robotsParser from 'robots-parser';
import type { Dispatcher } from 'undici';
import { backoffMs } from '../../core/async/backoff.js';
import { PRODUCT } from '../../core/config/product.js';
import type { CrawlReport } from '../../core/model/crawl.js';
import type { ScannerSettings } from '../../core/model/scan.js';
import {
  FetchError,
  guardedFetch,
  type GuardedResponse,
  MAX_REDIRECTS,
  REDIRECTS,
} from '../../core/net/guarded-client.js';
import { guardedDispatcher } from '../../core/net/guarded-dispatcher.js';
import { BoundReached, type Bounds, MIB } from './bounds.js';
import { type CrawlSource, type Exclusions, exclusionsOf } from './sources.js';

const AGENT = `${PRODUCT.title}-Crawler`;
const REQUEST_DEADLINE_MS = 60_000;
const MAX_ROBOTS_BYTES = MIB;
const MAX_RETRIES = 3;
/** A longer pause ends the source's turn, and is kept for the next run. */
const MAX_WAIT_MS = 120_000;
const MAX_PAUSE_MS = 86_400_000;
const BUSY = new Set([429, 502, 503, 504]);

// The package's own types describe an ES module, which it is not.
const parseRobots = robotsParser as unknown as typeof robotsParser.default;
type Robots = ReturnType<typeof parseRobots>;

export interface Wanted {
  readonly url: URL;
  readonly accept: string;
  readonly maxBytes: number;
}

export class PauseAsked extends FetchError {
  constructor(readonly until: string) {
    super(`it asked for a pause until ${until}`);
  }
}

export class StatusError extends FetchError {
  constructor(readonly status: number) {
    super(`it answered with HTTP ${status}`);
  }
}

class StrayRedirect extends FetchError {}

export interface ClientOptions {
  readonly settings: ScannerSettings;
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly bounds: Bounds;
  /** What the run had done before it was cut short. */
  readonly before?: CrawlReport;
  readonly signal: AbortSignal;
}

/** Every request of one run: GET only, to a source's own origins, within the run's bounds and each host's wishes. */
export class PoliteClient {
  readonly spent: { requests: number; bytes: number };
  private readonly endsAt: number;
  private readonly dispatcher: Dispatcher;
  private readonly excluded: Exclusions;
  private readonly robots = new Map<string, Robots>();
  private readonly lastRequestAt = new Map<string, number>();

  constructor(private readonly options: ClientOptions) {
    this.spent = { requests: options.before?.requests ?? 0, bytes: options.before?.bytes ?? 0 };
    this.endsAt = Date.now() + options.bounds.ms;
    this.dispatcher = guardedDispatcher('configured', options.hostEnv);
    this.excluded = exclusionsOf(options.settings);
  }

  /** Rejects with a FetchError or a BoundReached, unless the answer is a 200. */
  async get(source: CrawlSource, wanted: Wanted): Promise<GuardedResponse> {
    const response = await this.follow(source, wanted, async (url) => {
      if ((await this.robotsFor(source, url)).isAllowed(url.href, AGENT) === false)
        throw new FetchError(`its robots.txt disallows ${url.pathname}`);
    });
    if (response.status !== 200) throw new StatusError(response.status);
    return response;
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  /** RFC 9309: a file that is not there allows everything, and one that cannot be fetched allows nothing. */
  private async robotsFor(source: CrawlSource, { origin }: URL): Promise<Robots> {
    const known = this.robots.get(origin);
    if (known) return known;
    const url = new URL('/robots.txt', origin);
    const wanted = { url, accept: 'text/plain', maxBytes: MAX_ROBOTS_BYTES };
    const { status, text } = await this.follow(source, wanted).catch((error: unknown) => {
      if (error instanceof StrayRedirect) return { status: 404, text: '' };
      throw error;
    });
    if (status >= 500 || status === 429)
      throw new FetchError(`its robots.txt answered with HTTP ${status}, which forbids crawling for now`);
    const robots = parseRobots(url.href, text);
    this.robots.set(origin, robots);
    return robots;
  }

  private async follow(
    source: CrawlSource,
    wanted: Wanted,
    vet?: (url: URL) => Promise<void>,
  ): Promise<GuardedResponse> {
    let { url } = wanted;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!source.origins.includes(url.origin))
        throw new StrayRedirect(`it redirects to another origin, ${url.origin}, which is not followed`);
      if (this.excluded.host(url)) throw new FetchError(`${url.hostname} is on the exclusion list`);
      await vet?.(url);
      const response = await this.persist(source, { ...wanted, url });
      const { location } = response.headers;
      if (
        !REDIRECTS.has(response.status) ||
        typeof location !== 'string' ||
        !URL.canParse(location, url.href)
      )
        return response;
      url = new URL(location, url);
    }
    throw new StrayRedirect(`it redirects more than ${MAX_REDIRECTS} times`);
  }

  private async persist(source: CrawlSource, wanted: Wanted): Promise<GuardedResponse> {
    for (let retries = 0; ; retries++) {
      const response = await this.send(source, wanted);
      if (!BUSY.has(response.status)) return response;
      const asked = pauseOf(response);
      const until = Date.now() + (asked ?? backoffMs(retries + 3));
      const givesUp = retries === MAX_RETRIES || until > Math.min(this.endsAt, Date.now() + MAX_WAIT_MS);
      if (givesUp && asked) throw new PauseAsked(new Date(until).toISOString());
      if (givesUp) return response;
      await this.waitUntil(until);
    }
  }

  private async send(source: CrawlSource, wanted: Wanted): Promise<GuardedResponse> {
    const { bounds, settings, signal } = this.options;
    const { url } = wanted;
    if (this.spent.requests >= bounds.requests) throw new BoundReached('requests');
    if (this.spent.bytes >= bounds.bytes) throw new BoundReached('bytes');
    const delayMs = (this.robots.get(url.origin)?.getCrawlDelay(AGENT) ?? 0) * 1000;
    const gapMs = Math.max(delayMs, 1000 / settings.crawler.requestsPerSecond);
    await this.waitUntil((this.lastRequestAt.get(url.hostname) ?? -Infinity) + gapMs);
    const authorization = url.origin === source.url.origin ? this.credentialFor(source) : undefined;
    this.lastRequestAt.set(url.hostname, Date.now());
    this.spent.requests++;
    const { contact } = settings.crawler;
    const timeLeftMs = this.endsAt - Date.now();
    try {
      return await guardedFetch(this.dispatcher, {
        ...wanted,
        followsNoRedirect: true,
        userAgent: `${AGENT}/${PRODUCT.version} (self-hosted MCP gateway; ${contact ? `contact: ${contact}` : 'no contact given'})`,
        authorization,
        deadlineMs: Math.min(REQUEST_DEADLINE_MS, timeLeftMs + 1),
        maxBytes: Math.min(wanted.maxBytes, bounds.bytes - this.spent.bytes),
        onBytes: (count) => (this.spent.bytes += count),
        signal,
      });
    } catch (error) {
      signal.throwIfAborted();
      if (this.spent.bytes > bounds.bytes) throw new BoundReached('bytes');
      throw Date.now() >= this.endsAt ? new BoundReached('time') : error;
    }
  }

  private credentialFor({ tokenVariable }: CrawlSource): string | undefined {
    if (tokenVariable === undefined) return undefined;
    const token = this.options.hostEnv[tokenVariable]?.trim();
    if (!token) throw new FetchError(`its token is to come from ${tokenVariable}, which is not set`);
    return `Bearer ${token}`;
  }

  private async waitUntil(time: number): Promise<void> {
    const now = Date.now();
    if (Math.max(time, now) >= this.endsAt) throw new BoundReached('time');
    if (time > now) await sleep(time - now, undefined, { signal: this.options.signal });
  }
}

/** RFC 9110 allows seconds or a date. */
function pauseOf({ headers }: GuardedResponse): number | undefined {
  const text = String(headers['retry-after']).trim();
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), MAX_PAUSE_MS);
}
