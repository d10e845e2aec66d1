import type { FastifyReply } from 'fastify';
import { ErrorCode, failure, type RequestId, responseText } from '../../core/protocol/jsonrpc.js';
import type { Channel } from './channel.js';

/** Answers a request that fails at the level of HTTP, with a JSON-RPC error as its body. */
export function reject(
  channel: Channel,
  status: number,
  code: number,
  message: string,
  id: RequestId | null = null,
): void {
  channel.finish(responseText(id, failure(code, message)), status);
}

/** The same, before a request has its channel. */
export function fail(reply: FastifyReply, status: number, message: string): void {
  void reply
    .code(status)
    .type('application/json')
    .send(responseText(null, failure(ErrorCode.invalidRequest, message)));
}
