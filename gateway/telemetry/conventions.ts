import type { Signal } from '../../core/async/cancellation.js';
import { POLICED_METHODS } from '../../core/model/policy.js';
import { ErrorCode, type Reply } from '../../core/protocol/jsonrpc.js';
import { type Labels, OTHER } from '../../core/telemetry/instruments.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import { LIST_KINDS, LISTS } from '../../core/upstream/lists.js';
import type { Routed, Unrouted } from '../calls/route.js';

export const SERVER_LABEL = 'gatehouse.server';

const METHODS: ReadonlySet<string> = new Set([
  ...POLICED_METHODS,
  ...LIST_KINDS.map((kind) => LISTS[kind].method),
  'initialize',
  'ping',
  'logging/setLevel',
  'resources/unsubscribe',
  'server/discover',
  'subscriptions/listen',
]);
const CODES: ReadonlyMap<number, string> = new Map(Object.values(ErrorCode).map((code) => [code, `${code}`]));

/** A caller can make up a method, so only those that the gateway knows are named. */
export function knownMethod(method: string): string {
  return METHODS.has(method) ? method : OTHER;
}

/** The name of the tool or prompt as its server listed it, never as a caller spelt it. */
export function listedName(routed: Routed | Unrouted | undefined): string {
  return routed && !('refusal' in routed) ? ((routed.tool ?? routed.prompt)?.name ?? '') : '';
}

/** Empty for a success. A server can make up a code, so only the protocol's are named. */
export function errorTypeOf({ result, error }: Reply): string {
  if (error) return CODES.get(error.code) ?? OTHER;
  return result.isError === true ? 'tool_error' : '';
}

/** For a request that got no reply. */
export function faultTypeOf(error: unknown, signal: Signal): string {
  if (signal.aborted) return 'cancelled';
  return error instanceof UpstreamError ? error.fault : OTHER;
}

export function operationLabels(method: string, server: string, errorType: string, name: string): Labels {
  const isTool = method === 'tools/call';
  return {
    'mcp.method.name': method,
    'gen_ai.operation.name': isTool ? 'execute_tool' : '',
    [isTool ? 'gen_ai.tool.name' : 'gen_ai.prompt.name']: name,
    [SERVER_LABEL]: server,
    'error.type': errorType,
  };
}
