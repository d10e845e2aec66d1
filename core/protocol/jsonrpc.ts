import { parseJson } from '../json/parse.js';
import { isObject, type Json, type JsonObject, RawJson } from '../json/value.js';
import { writeJson } from '../json/write.js';

/** 32 MiB of content, and room for the envelope around it. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024 + 64 * 1024;
export const MAX_MESSAGE_SIZE = '32 MiB';

export const ErrorCode = {
  parse: -32_700,
  invalidRequest: -32_600,
  methodNotFound: -32_601,
  invalidParams: -32_602,
  internal: -32_603,
  legacyResourceNotFound: -32_002,
  headerMismatch: -32_020,
  missingCapability: -32_021,
  unsupportedVersion: -32_022,
  legacyUrlElicitationRequired: -32_042,
  // Our own codes lie outside the range that JSON-RPC and MCP reserve.
  refused: -31_001,
} as const;

export type RequestId = string | number | RawJson;

export interface RpcRequest {
  readonly kind: 'request';
  readonly id: RequestId;
  readonly method: string;
  readonly params: JsonObject;
}

export interface RpcNotification {
  readonly kind: 'notification';
  readonly method: string;
  readonly params: JsonObject;
}

export interface RpcResponse {
  readonly kind: 'response';
  readonly id: RequestId | null;
  readonly reply: Reply;
}

interface InvalidMessage {
  readonly kind: 'invalid';
  readonly id: RequestId | null;
  readonly problem: string;
}

export type RpcMessage = RpcRequest | RpcNotification | RpcResponse | InvalidMessage;

export interface RpcError extends JsonObject {
  readonly code: number;
  readonly message: string;
}

export type Failure = { readonly error: RpcError; readonly result?: undefined };
export type Reply = { readonly result: JsonObject; readonly error?: undefined } | Failure;

export function failure(code: number, message: string, data?: Json): Failure {
  return { error: { code, message, data } };
}

/** Parses a message or a batch. Arguments and structured results stay as the text that was sent. */
export function parseMessageText(text: string, from: 'client' | 'server'): Json {
  return parseJson(text, {
    refuseDuplicates: from === 'client',
    keepRaw: isPayload,
    keepLongString: from === 'server' ? isBulkContent : undefined,
  });
}

/** The text or data of a content block. No name, URI or message that the gateway reads is this long. */
function isBulkContent(length: number, level: number): boolean {
  return level > 2 && length > 1024 * 1024;
}

function isPayload(key: string, level: number): boolean {
  return level === 2 && (key === 'arguments' || key === 'structuredContent');
}

export function classify(value: Json): RpcMessage {
  if (!isObject(value)) return { kind: 'invalid', id: null, problem: 'a message must be a JSON object' };
  const id = isRequestId(value.id) ? value.id : null;
  const invalid = (problem: string): InvalidMessage => ({ kind: 'invalid', id, problem });
  if (value.jsonrpc !== '2.0') return invalid('"jsonrpc" must be "2.0"');

  const { method, result, error } = value;
  if (method === undefined) {
    if (isRpcError(error)) return { kind: 'response', id, reply: { error } };
    if (isObject(result) && id !== null) return { kind: 'response', id, reply: { result } };
    return invalid('a message needs a "method", or an id with a "result" or "error" object');
  }
  const params = value.params ?? {};
  if (typeof method !== 'string') return invalid('"method" must be a string');
  if (!isObject(params)) return invalid('"params" must be an object');
  if (value.id === undefined) return { kind: 'notification', method, params };
  return id === null ? invalid('"id" must be a string or a number') : { kind: 'request', id, method, params };
}

export function isRequestId(value: Json | undefined): value is RequestId {
  return typeof value === 'string' || typeof value === 'number' || value instanceof RawJson;
}

function isRpcError(value: Json | undefined): value is RpcError {
  return isObject(value) && typeof value.code === 'number' && typeof value.message === 'string';
}

export function requestText(id: RequestId, method: string, params?: JsonObject): string {
  const rest = params ? `,"params":${writeJson(params)}` : '';
  return `{"jsonrpc":"2.0","id":${writeJson(id)},"method":${writeJson(method)}${rest}}`;
}

export function notificationText(method: string, params?: JsonObject): string {
  return writeJson({ jsonrpc: '2.0', method, params });
}

export function responseText(id: RequestId | null, { result, error }: Reply): string {
  const outcome = error ? `"error":${writeJson(error)}` : `"result":${writeJson(result)}`;
  return `{"jsonrpc":"2.0","id":${writeJson(id)},${outcome}}`;
}
