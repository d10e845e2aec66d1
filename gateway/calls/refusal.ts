import type { Json } from '../../core/json/value.js';
import type { RefusalReason } from '../../core/model/refusals.js';
import { ErrorCode, failure, type Reply } from '../../core/protocol/jsonrpc.js';

/** A refusal is a value. An exception is a fault, which is turned into one. */
export class Refusal {
  constructor(
    readonly reason: RefusalReason,
    /** For the model or the person to read: what happened, and what to do next. */
    readonly message: string,
    readonly details: {
      readonly rules?: readonly string[];
      /** The call's record already says all there is to say, as that of one which waits for consent does. */
      readonly isRecorded?: boolean;
      /** Makes it a JSON-RPC error with this code, even for a tool call. */
      readonly code?: number;
      readonly data?: Json;
    } = {},
  ) {}

  replyTo(method: string): Reply {
    const { code, data } = this.details;
    return code === undefined
      ? failedCall(method, this.message, ErrorCode.refused)
      : failure(code, this.message, data);
  }
}

/** A model gets to read a tool's result but seldom a protocol error, so a tool call fails as a result. */
export function failedCall(method: string, message: string, code: number): Reply {
  if (method !== 'tools/call') return failure(code, message);
  return { result: { content: [{ type: 'text', text: message }], isError: true } };
}

export const INVALID_STATE = new Refusal(
  'invalid-state',
  'This requestState is unknown, used, expired, or belongs to another request. Nothing was sent.',
  { code: ErrorCode.invalidParams, data: { reason: 'invalid_request_state' } },
);
