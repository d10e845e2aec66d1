import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../core/async/backoff.js';
import { asArray, asObject, asString, type Json, type JsonObject } from '../../core/json/value.js';
import { opened } from '../../core/json/write.js';
import {
  encodeHeaderValue,
  headerNameOf,
  type MirroredParameter,
  mirroredParametersOf,
  mirroredValue,
} from '../../core/protocol/headers.js';
import {
  notificationText,
  requestText,
  type RpcNotification,
  type RpcRequest,
} from '../../core/protocol/jsonrpc.js';
import { ENVELOPE_KEYS, MetaKey, metaOf } from '../../core/protocol/revisions.js';
import { CHANGE_KINDS, LIST_CHANGE_NOTICES } from '../../core/upstream/connection.js';
import type { HttpResponse } from '../../core/upstream/transports/http-endpoint.js';
import { type GatewayLink, type Headers, type MessageReader, whenReachable } from './gateway-link.js';

const MAX_BACKOFF_MS = 5000;

type Message = RpcRequest | RpcNotification;

export function isModern({ params }: Message): boolean {
  return metaOf(params)[MetaKey.protocolVersion] !== undefined;
}

/** A modern client's requests. They need no session, but over HTTP they repeat parts of themselves in headers. */
export class ModernRequests {
  private readonly mirrored = new Map<string, MirroredParameter[]>();

  constructor(private readonly link: GatewayLink) {}

  async post(text: string, message: Message, signal: AbortSignal): Promise<HttpResponse> {
    const tool = message.method === 'tools/call' ? asString(message.params.name) : undefined;
    if (tool !== undefined && !this.mirrored.has(tool)) await this.listTools(message, signal);
    return this.link.request('POST', this.headersOf(message, this.mirrored.get(tool ?? '')), signal, text);
  }

  learn({ method }: Message, result: JsonObject): void {
    if (method !== 'tools/list') return;
    this.mirrored.clear();
    for (const tool of asArray(result.tools).map(asObject))
      this.mirrored.set(asString(tool?.name) ?? '', mirroredParametersOf(tool?.inputSchema));
  }

  /** Serves `subscriptions/listen` across restarts of the gateway. To the client it is one subscription. */
  async listen(
    text: string,
    request: RpcRequest,
    deliver: MessageReader,
    signal: AbortSignal,
  ): Promise<void> {
    let granted: JsonObject | undefined;
    let failures = 0;
    const isIdle = (): boolean => Object.keys(granted ?? {}).length === 0;
    const filter = (received: string, value: Json): void => {
      const { method, params, result } = asObject(value) ?? {};
      if (method !== 'notifications/subscriptions/acknowledged')
        return result && !isIdle() ? undefined : deliver(received, value);
      failures = 0;
      const isAgain = granted !== undefined;
      granted = asObject(asObject(params)?.notifications) ?? {};
      if (!isAgain) return deliver(received, value);
      const tag = { _meta: { [MetaKey.subscriptionId]: request.id } };
      for (const kind of CHANGE_KINDS)
        if (granted[`${kind}ListChanged`]) deliver(notificationText(LIST_CHANGE_NOTICES[kind], tag), {});
    };

    for (let isRefused = false; ; await sleep(backoffMs(++failures, MAX_BACKOFF_MS), undefined, { signal })) {
      try {
        const response = await whenReachable(() => this.post(text, request, signal), signal);
        isRefused = response.statusCode >= 300 && response.statusCode < 500;
        await this.link.read(response, (received, value) => {
          isRefused ||= asObject(value)?.error !== undefined;
          filter(received, value);
        });
      } catch (error) {
        if (isRefused || isIdle()) throw error;
      }
      if (isRefused || isIdle()) return;
    }
  }

  /** Only a tool's schema tells which of its arguments go into headers, and this client has not asked for it. */
  private async listTools({ params }: Message, signal: AbortSignal): Promise<void> {
    const _meta = Object.fromEntries(ENVELOPE_KEYS.map((key) => [key, metaOf(params)[key]]));
    const list = { kind: 'request', id: 'bridge', method: 'tools/list', params: { _meta } } as const;
    const response = await this.post(requestText(list.id, list.method, list.params), list, signal);
    await this.link.read(response, (_text, value) =>
      this.learn(list, asObject(asObject(value)?.result) ?? {}),
    );
  }

  private headersOf({ method, params }: Message, parameters: readonly MirroredParameter[] = []): Headers {
    const args = parameters.length > 0 ? opened(params.arguments ?? {}) : {};
    const values = [
      ['mcp-protocol-version', asString(metaOf(params)[MetaKey.protocolVersion])],
      ['mcp-method', method],
      ['mcp-name', headerNameOf(method, params)],
      ...parameters.map((parameter) => [parameter.header, mirroredValue(parameter, args)] as const),
    ] as const;
    return Object.fromEntries(values.map(([name, value]) => [name, value && encodeHeaderValue(value)]));
  }
}
