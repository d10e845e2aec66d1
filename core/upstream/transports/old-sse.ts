import { setMaxListeners } from 'node:events';
import { HttpStatusError, UpstreamError } from '../errors.js';
import { readEventStream } from './event-stream.js';
import { connectionFault, type HttpEndpoint, isEventStream } from './http-endpoint.js';
import type { Receiver, Transport } from './transport.js';

/** Generous, since some servers accept a call only when they have finished it. */
const POST_DEADLINE_MS = 3_600_000;

/** The HTTP+SSE transport of 2024-11-05: one stream for everything, whose first event says where to post. */
export class OldSseTransport implements Transport {
  readonly streamPerRequest = false;
  readonly hasSession = false;
  private postUrl: Promise<URL> | undefined;
  private readonly lifetime = new AbortController();

  constructor(private readonly endpoint: HttpEndpoint) {
    setMaxListeners(0, this.lifetime.signal);
  }

  start(receiver: Receiver): void {
    this.postUrl = new Promise((announce, fail) => {
      void this.read(receiver, announce).catch((error: unknown) => {
        const reason = connectionFault(error);
        fail(reason);
        receiver.closed(reason);
      });
    });
    this.postUrl.catch(() => undefined);
  }

  async send(text: string): Promise<void> {
    const response = await this.endpoint.request({
      method: 'POST',
      url: await this.postUrl,
      headers: { 'content-type': 'application/json' },
      body: text,
      signal: this.lifetime.signal,
      answerWithinMs: POST_DEADLINE_MS,
    });
    await response.body.dump();
    if (response.statusCode >= 300) throw new HttpStatusError(response.statusCode);
  }

  async close(): Promise<void> {
    this.lifetime.abort();
  }

  private async read(receiver: Receiver, announce: (url: URL) => void): Promise<never> {
    const { signal } = this.lifetime;
    const response = await this.endpoint.request({
      method: 'GET',
      headers: { accept: 'text/event-stream' },
      signal,
    });
    if (!isEventStream(response)) throw new HttpStatusError(response.statusCode);
    await readEventStream(response.body, {
      event: (type, data) => {
        if (type === 'endpoint') announce(this.endpoint.onSameOrigin(data));
        else if (type === 'message') receiver.message(data);
      },
      oversized: (excerpt) => receiver.oversized(excerpt),
    });
    throw new UpstreamError('closed', 'closed its event stream');
  }
}
