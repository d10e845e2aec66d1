import type { UpstreamError } from '../errors.js';

/** The two ends of a message that was too large to keep. `tail` is empty until it has ended. */
export interface Excerpt {
  readonly head: string;
  readonly tail: string;
}

/** `cause` is the request on whose stream a message came, where the transport can tell. */
export interface Receiver {
  message(text: string, cause?: number): void;
  oversized(excerpt: Excerpt, cause?: number): void;
  closed(reason: UpstreamError): void;
}

export interface SendOptions {
  readonly request?: { readonly id: number; readonly isAnswered: () => boolean };
  /** Used only over HTTP. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
}

/**
 * Carries message texts. The SDK's transports hand over parsed messages, in which large integers are
 * already rounded, and its stdio reader gives up at 10 MiB.
 */
export interface Transport {
  /** Each request has a stream of its own, and `send` lasts until that ends. */
  readonly streamPerRequest: boolean;
  /** The server may forget us without a word, as one that issued a session id can. */
  readonly hasSession: boolean;
  start(receiver: Receiver): void;
  send(text: string, options?: SendOptions): Promise<void>;
  /** Called with the agreed legacy revision, before anything follows `initialize`. */
  negotiated?(revision: string): void;
  /** Opens the channel for messages that answer no request, where that is a separate step. */
  listen?(): Promise<void>;
  /** Bounded in time. Never rejects. */
  close(): Promise<void>;
}
