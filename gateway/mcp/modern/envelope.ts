import { asObject, asString, isObject, type Json, type JsonObject } from '../../../core/json/value.js';
import { opened } from '../../../core/json/write.js';
import { facetsOf } from '../../../core/protocol/capabilities.js';
import {
  decodeHeaderValue,
  headerNameOf,
  type MirroredParameter,
  mirroredValue,
} from '../../../core/protocol/headers.js';
import { ErrorCode, type RpcRequest } from '../../../core/protocol/jsonrpc.js';
import { LOG_LEVELS, MetaKey, metaOf, MODERN_REVISION } from '../../../core/protocol/revisions.js';
import { quoted } from '../../../core/text/printable.js';
import { Refusal } from '../../calls/refusal.js';
import { malformed, route } from '../../calls/route.js';
import type { Caller } from '../../servers/caller.js';
import { clientNameOf, headerOf, type Visit } from '../visit.js';

/** The body decides the era. A header alone counts only so that its sender gets this era's error. */
export function isModern(body: Json, visit: Visit): boolean {
  const params = asObject(asObject(body)?.params) ?? {};
  return (
    metaOf(params)[MetaKey.protocolVersion] !== undefined ||
    headerOf(visit, 'mcp-protocol-version') === MODERN_REVISION
  );
}

export function callerOf(params: JsonObject, { principal }: Visit): Caller {
  const meta = metaOf(params);
  return {
    ...principal,
    era: 'modern',
    facets: facetsOf(asObject(meta[MetaKey.clientCapabilities]) ?? {}),
    client: clientNameOf(meta[MetaKey.clientInfo]),
    sessionId: undefined,
    logLevel: asString(meta[MetaKey.logLevel]),
  };
}

/** Checks that a request describes itself, and that its headers say what its body says. */
export function checkEnvelope(
  { method, params }: RpcRequest,
  caller: Caller,
  visit: Visit,
): Refusal | undefined {
  const meta = metaOf(params);
  const requested = meta[MetaKey.protocolVersion];
  if (typeof requested !== 'string') return malformed(`_meta needs "${MetaKey.protocolVersion}"`);
  if (!isObject(meta[MetaKey.clientCapabilities]))
    return malformed(`_meta needs "${MetaKey.clientCapabilities}"`);
  if (caller.logLevel !== undefined && !LOG_LEVELS.includes(caller.logLevel)) {
    return malformed(`the log level must be one of ${LOG_LEVELS.join(', ')}`);
  }
  if (headerOf(visit, 'mcp-protocol-version') !== requested) return mismatch('MCP-Protocol-Version');
  if (requested !== MODERN_REVISION) {
    return new Refusal('invalid-request', `Unsupported protocol version: ${quoted(requested)}`, {
      code: ErrorCode.unsupportedVersion,
      data: { supported: [MODERN_REVISION], requested },
    });
  }
  if (headerOf(visit, 'mcp-method') !== method) return mismatch('Mcp-Method');
  const name = headerNameOf(method, params);
  if (name !== undefined && decodedHeader(visit, 'mcp-name') !== name) return mismatch('Mcp-Name');
  return method === 'tools/call' ? checkMirroredParameters(params, caller, visit) : undefined;
}

function checkMirroredParameters(params: JsonObject, caller: Caller, visit: Visit): Refusal | undefined {
  const routed = route('tools/call', params, { caller, scope: visit.scope });
  const parameters = ('tool' in routed && routed.tool?.mirroredParameters) || [];
  const args = parameters.length > 0 ? opened(params.arguments ?? {}) : {};
  const wrong = parameters.find((parameter) => !isMirrored(parameter, args, visit));
  return wrong && mismatch(wrong.header);
}

function isMirrored(parameter: MirroredParameter, args: Json, visit: Visit): boolean {
  const expected = mirroredValue(parameter, args);
  const header = decodedHeader(visit, parameter.header);
  if (expected === undefined || header === expected) return true;
  // Clients leave out an integer that their own numbers cannot hold.
  if (headerOf(visit, parameter.header) === undefined)
    return /^-?\d+$/.test(expected) && !Number.isSafeInteger(Number(expected));
  const withoutPointZero = (text: string | undefined): string | undefined =>
    text?.replace(/^(-?\d+)\.0+$/, '$1');
  return withoutPointZero(header) === withoutPointZero(expected);
}

function decodedHeader(visit: Visit, name: string): string | undefined {
  const header = headerOf(visit, name);
  return header === undefined ? undefined : decodeHeaderValue(header);
}

function mismatch(header: string): Refusal {
  const message = `The ${header} header is missing or does not match the request's body.`;
  return new Refusal('invalid-request', message, { code: ErrorCode.headerMismatch });
}
