import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../async/backoff.js';
import { settlesWithin } from '../../async/deadline.js';
import { MAX_MESSAGE_BYTES } from '../../protocol/jsonrpc.js';
import { AccessError, HttpStatusError, UpstreamError } from '../errors.js';
import { readEventStream, type StreamPosition } from './event-stream.js';
import {
  connectionFault,
  headerOf,
  type HttpEndpoint,
  type HttpResponse,
  isEventStream,
  readBody,
} from './http-endpoint.js';
import type { Receiver, SendOptions, Transport } from './transport.js';

const POST_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const MAX_ERROR_BYTES = 1024 * 1024;
/** For a notification or an answer to be accepted. */
const DELIVERY_DEADLINE_MS = 30_000;
const GOODBYE_DEADLINE_MS = 2000;
const STREAM_OPEN_WAIT_MS = 1000;
const RESUME_DELAY_MS = { least: 100, usual: 500, most: 30_000 };

export class StreamableHttpTransport implements Transport {
  readonly streamPerRequest = true;
  private receiver: Receiver | undefined;
  private sessionId: string | undefined;
  private revision: string | undefined;
  private readonly lifetime = new AbortController();

  constructor(private readonly endpoint: HttpEndpoint) {
    setMaxListeners(0, this.lifetime.signal);
  }

  get hasSession(): boolean {
    return this.sessionId !== undefined;
  }

  start(receiver: Receiver): void {
    this.receiver = receiver;
  }

  negotiated(revision: string): void {
    this.revision = revision;
  }

  async send(text: string, options: SendOptions = {}): Promise<void> {
    const { request, signal = AbortSignal.timeout(DELIVERY_DEADLINE_MS) } = options;
    const headers = { ...POST_HEADERS, ...this.sessionHeaders(), ...options.headers };
    const { hasSession } = this;
    try {
      const response = await this.endpoint.request({ method: 'POST', headers, body: text, signal });
      this.sessionId ??= headerOf(response, 'mcp-session-id');
      if (response.statusCode >= 300) return await this.readRefusal(response, options, hasSession);
      if (!request) return await response.body.dump();
      if (isEventStream(response)) return await this.followStream(response, request, signal);
      const body = await readBody(response, MAX_MESSAGE_BYTES);
      if (body === undefined) this.receiver?.oversized({ head: '', tail: '' }, request.id);
      else this.receiver?.message(body, request.id);
    } catch (error) {
      throw connectionFault(error);
    }
  }

  async listen(): Promise<void> {
    // Some servers hold back the stream's headers until they have something to say.
    await settlesWithin(new Promise<void>((opened) => void this.keepListening(opened)), STREAM_OPEN_WAIT_MS);
  }

  async close(): Promise<void> {
    if (this.lifetime.signal.aborted) return;
    this.lifetime.abort();
    if (!this.hasSession) return;
    const signal = AbortSignal.timeout(GOODBYE_DEADLINE_MS);
    await this.endpoint
      .request({ method: 'DELETE', headers: this.sessionHeaders(), signal })
      .then(({ body }) => body.dump())
      .catch(() => undefined);
  }

  private sessionHeaders(): Record<string, string | undefined> {
    return { 'mcp-session-id': this.sessionId, 'mcp-protocol-version': this.revision };
  }

  private async readRefusal(
    response: HttpResponse,
    { request }: SendOptions,
    inSession: boolean,
  ): Promise<void> {
    const { statusCode } = response;
    const body = (await readBody(response, MAX_ERROR_BYTES)) ?? '';
    // The spec says 404 for a forgotten session. Servers modelled on the SDK's examples say 400.
    if (inSession && (statusCode === 404 || (statusCode === 400 && /session/i.test(body)))) {
      throw new UpstreamError('session-lost', 'had forgotten its session');
    }
    // A server's demand for a login must never reach our client as if it were ours.
    if (request && statusCode !== 401 && statusCode !== 403) this.receiver?.message(body, request.id);
    if (!request?.isAnswered()) throw new HttpStatusError(statusCode);
  }

  /** A legacy server may end a stream early and expect to be polled. That fetches the answer; it sends nothing again. */
  private async followStream(
    first: HttpResponse,
    request: NonNullable<SendOptions['request']>,
    signal: AbortSignal,
  ): Promise<void> {
    const position: StreamPosition = {};
    for (let response = first; isEventStream(response); response = await this.resume(position, signal)) {
      await this.readStream(response, position, request.id);
      if (request.isAnswered() || position.lastEventId === undefined || this.revision === undefined) return;
      const { least, usual, most } = RESUME_DELAY_MS;
      await sleep(Math.min(Math.max(position.retryMs ?? usual, least), most), undefined, { signal });
    }
  }

  /** The request has been accepted by now, so a token that fails here must not read as its refusal. */
  private resume(position: StreamPosition, signal: AbortSignal): Promise<HttpResponse> {
    return this.openStream(position, signal).catch((error: unknown) => {
      throw error instanceof AccessError
        ? new UpstreamError('closed', 'could not be asked for its answer')
        : error;
    });
  }

  private async keepListening(opened: () => void): Promise<void> {
    const { signal } = this.lifetime;
    const position: StreamPosition = {};
    let offered = false;
    for (let failures = 1; !signal.aborted; failures++) {
      const response = await this.openStream(position, signal).catch(() => undefined);
      opened();
      if (response && isEventStream(response)) {
        [offered, failures] = [true, 1];
        await this.readStream(response, position);
      } else if (response && response.statusCode < 500 && response.statusCode !== 409) {
        const forgotten = offered && this.hasSession && [400, 404].includes(response.statusCode);
        return forgotten
          ? this.receiver?.closed(new UpstreamError('closed', 'ended its session'))
          : undefined;
      }
      await sleep(backoffMs(failures), undefined, { signal }).catch(() => undefined);
    }
  }

  private async openStream({ lastEventId }: StreamPosition, signal: AbortSignal): Promise<HttpResponse> {
    const headers = { ...this.sessionHeaders(), accept: 'text/event-stream', 'last-event-id': lastEventId };
    const response = await this.endpoint.request({ method: 'GET', headers, signal });
    if (!isEventStream(response)) await response.body.dump();
    return response;
  }

  /** A stream that breaks is treated like one that ends. */
  private async readStream({ body }: HttpResponse, position: StreamPosition, cause?: number): Promise<void> {
    await readEventStream(
      body,
      {
        event: (type, data) => (type === 'message' ? this.receiver?.message(data, cause) : undefined),
        oversized: (excerpt) => this.receiver?.oversized(excerpt, cause),
      },
      position,
    ).catch(() => undefined);
  }
}
