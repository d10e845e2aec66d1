import { failure, type RequestId, responseText } from '../../core/protocol/jsonrpc.js';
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
