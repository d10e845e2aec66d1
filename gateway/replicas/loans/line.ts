import type { Duplex } from 'node:stream';
import type { Signal } from '../../../core/async/cancellation.js';
import { asString, type JsonObject } from '../../../core/json/value.js';
import { failure, MAX_MESSAGE_BYTES, type Reply, type RpcError } from '../../../core/protocol/jsonrpc.js';
import { within } from '../../../core/upstream/connection.js';
import { UpstreamError, type UpstreamFault } from '../../../core/upstream/errors.js';
import { RpcClient } from '../../../core/upstream/rpc-client.js';
import { LineReader } from '../../../core/upstream/transports/line-reader.js';
import type { Transport } from '../../../core/upstream/transports/transport.js';

/** A message of the largest size, and what a loan adds to it. */
const MAX_LINE_BYTES = MAX_MESSAGE_BYTES + 1024 * 1024;
const MAX_BACKLOG_BYTES = 4 * MAX_LINE_BYTES;

/** An error on this line holds either a server's or a client's own error, or a fault. */
const RELAYED = 1;
const FAULT = 2;

export interface LineHandlers {
  request(method: string, params: JsonObject, signal: AbortSignal): Promise<Reply>;
  notification(method: string, params: JsonObject): void;
}

/** JSON-RPC in both directions between two replicas, with cancellation. A fault crosses it as a fault. */
export class Line {
  private readonly rpc: RpcClient;
  private readonly serving = new Map<unknown, AbortController>();

  constructor(
    socket: Duplex,
    private readonly handlers: LineHandlers,
  ) {
    this.rpc = new RpcClient(
      transportOver(socket),
      {
        request: ({ id, method, params }) => void this.serve(id as number, method, params),
        notification: ({ method, params }) =>
          method === 'cancel' ? this.serving.get(params.id)?.abort() : handlers.notification(method, params),
        isWaitingOnUs: () => false,
      },
      () => undefined,
    );
    void this.closed.then(() => {
      for (const request of this.serving.values()) request.abort();
    });
  }

  get closed(): Promise<UpstreamError> {
    return this.rpc.closed;
  }

  async request(method: string, params: JsonObject, deadlineMs: number, signal?: Signal): Promise<Reply> {
    const cancel = (id: number): void => this.notify('cancel', { id });
    const reply = await this.rpc.request(method, params, { timeouts: within(deadlineMs), signal, cancel });
    if (!reply.error) return reply;
    const { code, message, data } = reply.error;
    if (code === RELAYED) return { error: data as RpcError };
    throw new UpstreamError(asString(data) as UpstreamFault, message);
  }

  notify(method: string, params: JsonObject): void {
    this.rpc.notify(method, params).catch(() => undefined);
  }

  close(reason?: UpstreamError): Promise<void> {
    return this.rpc.close(reason);
  }

  private async serve(id: number, method: string, params: JsonObject): Promise<void> {
    const cancellation = new AbortController();
    this.serving.set(id, cancellation);
    const reply = await this.handlers.request(method, params, cancellation.signal).then(
      (answer) => (answer.error ? failure(RELAYED, '', answer.error) : answer),
      (error: unknown) =>
        error instanceof UpstreamError
          ? failure(FAULT, error.message, error.fault)
          : failure(FAULT, 'failed on another replica', 'closed'),
    );
    this.serving.delete(id);
    this.rpc.respond(id, reply);
  }
}

function transportOver(socket: Duplex): Transport {
  return {
    streamPerRequest: false,
    hasSession: false,
    start(receiver) {
      const lines = new LineReader(MAX_LINE_BYTES, {
        line: (text) => receiver.message(text),
        oversized: (excerpt) => receiver.oversized(excerpt),
      });
      lines.follow(socket);
      socket.on('error', () => undefined);
      socket.once('end', () => socket.destroy());
      socket.once('close', () =>
        receiver.closed(new UpstreamError('closed', 'ended, or its replica was lost')),
      );
    },
    async send(text) {
      if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
      else socket.write(`${text}\n`);
    },
    close: async () => void socket.end(() => socket.destroy()),
  };
}
