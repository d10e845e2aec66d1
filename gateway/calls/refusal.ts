import type { Json } from '../../core/json/value.js';
import { ErrorCode, failure, type Reply } from '../../core/protocol/jsonrpc.js';
import type { Verdict } from '../policy/decide.js';

/** Why a call was not sent. These codes are recorded, and stay stable. */
export type RefusalReason =
  | 'unknown-method'
  | 'invalid-request'
  | 'unknown-tool'
  | 'unknown-prompt'
  | 'unknown-resource'
  | 'invalid-arguments'
  | 'invalid-state'
  | 'definition-changed'
  | 'missing-capability'
  | 'policy'
  | 'cannot-confirm'
  | 'declined'
  | 'cancelled'
  | 'overloaded'
  | 'unavailable'
  | 'fault';

/** A refusal is a value. An exception is a fault, which is turned into one. */
export class Refusal {
  constructor(
    readonly reason: RefusalReason,
    /** For the model or the person to read: what happened, and what to do next. */
    readonly message: string,
    readonly details: {
      readonly rules?: readonly string[];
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

export function ruleIds({ rules }: Verdict): string[] {
  return rules.map(({ id }) => id);
}

/** `rule "a" (its reason) and rule "b"` */
export function nameRules({ rules }: Verdict): string {
  return rules.map(({ id, reason }) => `rule "${id}"${reason ? ` (${reason})` : ''}`).join(' and ');
}

export function policyRefusal(verdict: Verdict): Refusal {
  const cause =
    verdict.rules.length > 0 ? `it is denied by ${nameRules(verdict)}` : 'no policy rule allows it';
  const message = `Gatehouse refused this request: ${cause}. Do not try it again; tell the user that an admin can change the policy.`;
  return new Refusal('policy', message, { rules: ruleIds(verdict) });
}
