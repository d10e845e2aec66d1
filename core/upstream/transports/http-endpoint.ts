import type { Dispatcher } from 'undici';
import { untilAborted } from '../../async/deadline.js';
import { codeOf } from '../../model/errors.js';
import { UpstreamError } from '../errors.js';

const MAX_REDIRECTS = 3;

export interface HttpRequest {
  readonly method: 'GET' | 'POST' | 'DELETE';
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly body?: string;
  readonly signal: AbortSignal;
  readonly answerWithinMs?: number;
  /** Where it is not the endpoint's own URL. Must be on the same origin. */
  readonly url?: URL;
}

export type HttpResponse = Dispatcher.ResponseData;

/** Supplies an OAuth token for each request. */
export interface Bearer {
  token(): Promise<string>;
  /** Told of a 401 or a 403. Returns the error to raise, unless it is a refusal like any other. */
  refused(token: string, status: number, challenge: string): UpstreamError | undefined;
}

/** A server's URL with its credentials, which never leave that origin. */
export class HttpEndpoint {
  private settled = false;

  constructor(
    public url: URL,
    private readonly credentials: Readonly<Record<string, string>>,
    private readonly dispatcher: Dispatcher,
    private readonly bearer?: Bearer,
  ) {}

  /** Only the opening request follows redirects, so a call is never sent to a second address. */
  async request(request: HttpRequest): Promise<HttpResponse> {
    for (let redirects = 0; ; redirects++) {
      const response = await (this.bearer ? this.sendWith(this.bearer, request) : this.send(request));
      const location = headerOf(response, 'location');
      const isRedirect =
        (response.statusCode === 307 || response.statusCode === 308) && location !== undefined;
      if (!isRedirect || this.settled || redirects === MAX_REDIRECTS) {
        this.settled = true;
        return response;
      }
      await response.body.dump();
      this.url = this.onSameOrigin(location);
    }
  }

  onSameOrigin(reference: string): URL {
    const url = URL.canParse(reference, this.url.href) ? new URL(reference, this.url) : undefined;
    if (url?.origin === this.url.origin) return url;
    throw new UpstreamError('protocol', 'points to another origin, where its credentials are not sent');
  }

  private async sendWith(bearer: Bearer, request: HttpRequest): Promise<HttpResponse> {
    const token = await untilAborted(bearer.token(), request.signal);
    const response = await this.send({
      ...request,
      headers: { ...request.headers, authorization: `Bearer ${token}` },
    });
    const { statusCode: status, headers, body } = response;
    if (status !== 401 && status !== 403) return response;
    const refusal = bearer.refused(token, status, [headers['www-authenticate'] ?? []].flat().join(', '));
    if (!refusal) return response;
    body.destroy();
    throw refusal;
  }

  private async send({
    method,
    headers,
    body,
    signal,
    answerWithinMs = 0,
    url = this.url,
  }: HttpRequest): Promise<HttpResponse> {
    try {
      const response = await this.dispatcher.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers: { ...this.credentials, ...headers },
        body,
        signal,
        // By default none: calls have deadlines of their own, and an open stream may be silent for hours.
        headersTimeout: answerWithinMs,
        bodyTimeout: answerWithinMs,
      });
      response.body.on('error', () => undefined);
      return response;
    } catch (error) {
      throw connectionFault(error);
    }
  }
}

export function connectionFault(error: unknown): UpstreamError {
  if (error instanceof UpstreamError) return error;
  // Only the code is passed on: a message may repeat a header or the URL's query.
  const code = codeOf(error) ?? 'connection failed';
  const broke = code === 'UND_ERR_SOCKET' || code === 'ECONNRESET' || code === 'EPIPE';
  return new UpstreamError('closed', broke ? 'closed the connection' : `cannot be reached (${code})`);
}

export function headerOf(response: HttpResponse, name: string): string | undefined {
  const value = response.headers[name];
  return Array.isArray(value) ? value[0] : value;
}

export function isEventStream(response: HttpResponse): boolean {
  return response.statusCode === 200 && /^text\/event-stream/i.test(headerOf(response, 'content-type') ?? '');
}

/** Undefined where the body is larger than `maxBytes`. */
export async function readBody({ body }: HttpResponse, maxBytes: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size).toString();
}
