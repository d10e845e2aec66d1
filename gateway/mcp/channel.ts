import type { IncomingHttpHeaders, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { MAX_MESSAGE_BYTES } from '../../core/protocol/jsonrpc.js';

/** Written to a client and not yet read by it. A client that falls further behind is cut off. */
const MAX_BACKLOG_BYTES = 4 * MAX_MESSAGE_BYTES;

const SHORT_BODY_LENGTH = 4096;

const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

/**
 * One HTTP response to a client. It stays a plain JSON response unless something must go out before the
 * answer, or the answer is slow enough to need keep-alives; then it becomes an event stream.
 */
export class Channel {
  private response: ServerResponse | undefined;
  private streaming = false;
  private readonly acceptsStream: boolean;
  private readonly acceptsJson: boolean;
  private readonly keepAlive: NodeJS.Timeout;
  private readonly onDropped: (() => void)[] = [];

  constructor(
    response: ServerResponse,
    accept: string,
    keepAliveMs: number,
    readonly headers: OutgoingHttpHeaders = {},
  ) {
    this.response = response;
    this.acceptsStream = accept.includes('text/event-stream');
    this.acceptsJson = !this.acceptsStream || accept.includes('application/json') || accept.includes('*/*');
    this.keepAlive = setInterval(() => this.write(': keep-alive\n\n'), keepAliveMs);
    if (response.destroyed) this.release();
    response.on('close', () => {
      if (this.release()) for (const callback of this.onDropped.splice(0)) callback();
    });
  }

  get requestHeaders(): IncomingHttpHeaders | undefined {
    return this.response?.req.headers;
  }

  get isOpen(): boolean {
    return this.response !== undefined;
  }

  /** Called if the client goes away before we end the response. */
  whenDropped(callback: () => void): void {
    if (this.isOpen) this.onDropped.push(callback);
    else callback();
  }

  /** Called however the response ends. */
  whenClosed(callback: () => void): void {
    if (this.response) this.response.once('close', callback);
    else callback();
  }

  /** Sends the headers of a stream that has nothing to say yet. */
  openStream(): void {
    this.write(': open\n\n');
  }

  /** False where this response cannot carry it. */
  send(text: string, event = 'message'): boolean {
    return this.write(`event: ${event}\ndata: ${text}\n\n`);
  }

  finish(text: string, status = 200): void {
    if (this.streaming || (status === 200 && !this.acceptsJson)) {
      this.send(text);
      return this.end();
    }
    // Node sends a string in one piece with the headers, but would copy a long one to do so.
    const body = text.length > SHORT_BODY_LENGTH ? Buffer.from(text) : text;
    const headers = {
      ...this.headers,
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
    };
    this.release()?.writeHead(status, headers).end(body);
  }

  /** Ends it with no answer: a request that was cancelled gets none. */
  end(status = 202): void {
    const response = this.release();
    if (!this.streaming) response?.writeHead(status, { ...this.headers, 'content-length': 0 });
    response?.end();
  }

  private write(frame: string): boolean {
    const { response } = this;
    if (!response || !this.acceptsStream) return false;
    if (response.writableLength > MAX_BACKLOG_BYTES) {
      response.destroy();
      return false;
    }
    if (!this.streaming) response.writeHead(200, { ...this.headers, ...STREAM_HEADERS });
    this.streaming = true;
    response.write(frame);
    return true;
  }

  /** Lets go of the response, and with it of the request's body. */
  private release(): ServerResponse | undefined {
    const { response } = this;
    this.response = undefined;
    clearInterval(this.keepAlive);
    return response;
  }
}
