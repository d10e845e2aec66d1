import type { Signal } from '../async/cancellation.js';
import { TransientMap } from '../async/transient-map.js';
import { isArray, type Json, type JsonObject } from '../json/value.js';
import { messageOf } from '../model/errors.js';
import {
  classify,
  MAX_MESSAGE_SIZE,
  notificationText,
  parseMessageText,
  type Reply,
  type RequestId,
  requestText,
  responseText,
  type RpcNotification,
  type RpcRequest,
} from '../protocol/jsonrpc.js';
import { withMeta } from '../protocol/revisions.js';
import { CallDeadline, type CallTimeouts } from './call-deadline.js';
import type { CallContext } from './connection.js';
import { UpstreamError } from './errors.js';
import type { Transport } from './transports/transport.js';
import { answeredIdIn, excerptOf } from './unreadable.js';

/** A server may keep a request's stream open after it has answered. */
const STREAM_GRACE_MS = 1000;
/** Reading a large result and recording it each take a while. Other callers get their turn in between. */
const LARGE_LENGTH = 4 * 1024 * 1024;
const BREATHER_MS = 15;
/** A server that asks without end and takes no answers gets no more of them. */
const MAX_UNSENT_REPLIES = 1000;

export interface RequestOptions {
  /** Absent only for a request that is meant to stay open. */
  readonly timeouts?: CallTimeouts;
  readonly signal?: Signal;
  readonly headers?: Readonly<Record<string, string>>;
  /** Whom it is made for. Absent for the gateway's own requests. */
  readonly context?: CallContext;
  /** Tells the server that we gave up. */
  readonly cancel?: (id: number) => void;
}

/** `context` is that of the request on whose stream the message came, where that is known. */
export interface ServerMessages {
  request(request: RpcRequest, context?: CallContext): void;
  notification(notification: RpcNotification, context?: CallContext): void;
  isWaitingOnUs(): boolean;
}

interface Pending {
  readonly options: RequestOptions;
  readonly deadline?: CallDeadline;
  settle(outcome: Reply | { readonly fault: unknown }, isLarge?: boolean): void;
}

/** Matches a server's answers to our requests. Ids and progress tokens are ours, so callers cannot collide. */
export class RpcClient {
  readonly closed: Promise<UpstreamError>;
  lastHeardAt = 0;
  private readonly pending = new TransientMap<Pending>();
  private unsentReplies = 0;
  private closedBy: UpstreamError | undefined;
  private announceClosed: (reason: UpstreamError) => void = () => undefined;

  constructor(
    readonly transport: Transport,
    private readonly messages: ServerMessages,
    private readonly noise: (text: string) => void,
  ) {
    this.closed = new Promise((resolve) => (this.announceClosed = resolve));
    transport.start({
      message: (text, cause) => this.receive(text, cause),
      oversized: (excerpt, cause) => {
        const fault = new UpstreamError(
          'too-large',
          `sent a message larger than the limit of ${MAX_MESSAGE_SIZE}`,
        );
        this.pendingFor(cause ?? answeredIdIn(excerpt))?.settle({ fault });
      },
      closed: (reason) => void this.close(reason),
    });
  }

  /** Sends once. Rejects with an `UpstreamError`, or with the signal's reason. */
  request(method: string, params: JsonObject | undefined, options: RequestOptions): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const { signal, timeouts, context } = options;
      signal?.throwIfAborted();
      if (this.closedBy) throw this.closedBy;

      const giveUp = (fault: unknown): void => {
        pending.settle({ fault });
        options.cancel?.(id);
      };
      const onAbort = (): void => giveUp(signal?.reason);
      let endStream: ((afterMs: number) => void) | undefined;
      const pending: Pending = {
        options,
        deadline: timeouts && new CallDeadline(timeouts, () => this.messages.isWaitingOnUs(), giveUp),
        settle: (outcome, isLarge) => {
          this.pending.delete(id);
          pending.deadline?.clear();
          signal?.removeEventListener('abort', onAbort);
          endStream?.('fault' in outcome ? 0 : STREAM_GRACE_MS);
          if ('fault' in outcome) reject(outcome.fault);
          else if (isLarge) setTimeout(resolve, BREATHER_MS, outcome);
          else resolve(outcome);
        },
      };
      const id = this.pending.add(pending);
      signal?.addEventListener('abort', onAbort);
      try {
        const sent = context?.progress ? withMeta(params ?? {}, { progressToken: id }) : params;
        endStream = this.transmit(id, requestText(id, method, sent), options);
      } catch (fault) {
        pending.settle({ fault });
      }
    });
  }

  notify(method: string, params?: JsonObject): Promise<void> {
    return this.transport.send(notificationText(method, params));
  }

  /** The server's wait is over, so every call's silence starts anew. */
  respond(id: RequestId, reply: Reply): void {
    for (const { deadline } of this.pending.values()) deadline?.extend();
    if (this.closedBy || this.unsentReplies >= MAX_UNSENT_REPLIES) return;
    this.unsentReplies++;
    void this.transport
      .send(responseText(id, reply))
      .catch(() => undefined)
      .then(() => this.unsentReplies--);
  }

  async close(reason = new UpstreamError('closed', 'was stopped')): Promise<void> {
    this.closedBy ??= reason;
    this.announceClosed(this.closedBy);
    for (const pending of this.pending.values()) pending.settle({ fault: this.closedBy });
    await this.transport.close();
  }

  /** Returns what ends the request's own stream, where it has one. */
  private transmit(
    id: number,
    text: string,
    { headers }: RequestOptions,
  ): ((afterMs: number) => void) | undefined {
    const fail = (fault: unknown): void => this.pending.get(id)?.settle({ fault });
    if (!this.transport.streamPerRequest) {
      this.transport.send(text).catch(fail);
      return undefined;
    }
    const stream = new AbortController();
    const request = { id, isAnswered: () => this.pending.get(id) === undefined };
    const ended = this.transport.send(text, { request, headers, signal: stream.signal }).then(() => {
      if (!request.isAnswered()) fail(new UpstreamError('closed', 'ended its response without an answer'));
    }, fail);
    return (afterMs) => {
      const timer = setTimeout(() => stream.abort(), afterMs);
      void ended.then(() => clearTimeout(timer));
    };
  }

  private receive(text: string, cause: number | undefined): void {
    this.lastHeardAt = performance.now();
    if (!/^\s*[[{]/.test(text)) return text.trim() === '' ? undefined : this.noise(text);
    let value: Json;
    try {
      value = parseMessageText(text.startsWith('\uFEFF') ? text.slice(1) : text, 'server');
    } catch (error) {
      return this.rejectUnreadable(answeredIdIn(excerptOf(text)), messageOf(error), text);
    }
    for (const item of isArray(value) ? value : [value]) {
      const message = classify(item);
      const context = this.pendingFor(cause)?.options.context;
      if (message.kind === 'response')
        this.pendingFor(message.id ?? cause)?.settle(message.reply, text.length > LARGE_LENGTH);
      else if (message.kind === 'invalid')
        this.rejectUnreadable(answeredIdIn(excerptOf(text)), message.problem, text);
      else if (message.kind === 'request') this.messages.request(message, context);
      else if (message.method === 'notifications/progress') this.reportProgress(message.params);
      else this.messages.notification(message, context);
      if (message.kind === 'invalid') return;
    }
  }

  private rejectUnreadable(id: number | undefined, problem: string, text: string): void {
    const fault = new UpstreamError('protocol', `sent an answer that cannot be read: ${problem}`);
    const pending = this.pendingFor(id);
    if (pending) pending.settle({ fault });
    else this.noise(text);
  }

  /** Some servers echo a numeric id as a string. */
  private pendingFor(id: Json | undefined): Pending | undefined {
    return typeof id === 'number' || typeof id === 'string' ? this.pending.get(Number(id)) : undefined;
  }

  private reportProgress(params: JsonObject): void {
    const pending = this.pendingFor(params.progressToken);
    pending?.deadline?.extend();
    pending?.options.context?.progress?.(params);
  }
}
