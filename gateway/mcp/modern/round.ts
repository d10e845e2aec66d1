import type { JsonObject } from '../../../core/json/value.js';
import {
  ErrorCode,
  isRequestId,
  notificationText,
  type Reply,
  type RequestId,
  responseText,
  type RpcRequest,
} from '../../../core/protocol/jsonrpc.js';
import { MetaKey, metaOf, withMeta } from '../../../core/protocol/revisions.js';
import { LIST_KINDS, LISTS } from '../../../core/upstream/lists.js';
import type { Channel } from '../channel.js';

const CACHEABLE = new Set<string>([
  'server/discover',
  'resources/read',
  ...LIST_KINDS.map((kind) => LISTS[kind].method),
]);

const ERROR_STATUS: ReadonlyMap<number, number> = new Map([
  [ErrorCode.methodNotFound, 404],
  [ErrorCode.headerMismatch, 400],
  [ErrorCode.missingCapability, 400],
  [ErrorCode.unsupportedVersion, 400],
]);

/** One HTTP request of a modern client, and the response to it. A call that asks questions takes several. */
export class Round {
  readonly id: RequestId;
  readonly progressToken: RequestId | undefined;
  private readonly method: string;

  constructor(
    { id, method, params }: RpcRequest,
    readonly channel: Channel,
    private readonly serverInfo: JsonObject,
  ) {
    const { progressToken } = metaOf(params);
    this.id = id;
    this.method = method;
    this.progressToken = isRequestId(progressToken) ? progressToken : undefined;
  }

  notify(method: string, params: JsonObject): void {
    this.channel.send(notificationText(method, params));
  }

  finish({ result, error }: Reply, status = ERROR_STATUS.get(error?.code ?? 0)): void {
    if (error) return this.channel.finish(responseText(this.id, { error }), status);
    // What policy filtered for one caller must never be cached for another, or past a change of policy.
    const caching = CACHEABLE.has(this.method) ? { ttlMs: 0, cacheScope: 'private' } : {};
    const content = this.method === 'tools/call' ? { content: result.content ?? [] } : {};
    this.answer({ ...result, ...content, ...caching, resultType: 'complete' });
  }

  requireInput(inputRequests: JsonObject, requestState: string): void {
    this.answer({ resultType: 'input_required', inputRequests, requestState });
  }

  private answer(result: JsonObject): void {
    this.channel.finish(
      responseText(this.id, { result: withMeta(result, { [MetaKey.serverInfo]: this.serverInfo }) }),
    );
  }
}
