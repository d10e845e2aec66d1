import { writeJson } from '../json/write.js';
import { facetNeededFor } from '../protocol/capabilities.js';
import {
  ErrorCode,
  failure,
  type Reply,
  type RequestId,
  type RpcNotification,
  type RpcRequest,
} from '../protocol/jsonrpc.js';
import { MetaKey, withoutMeta } from '../protocol/revisions.js';
import { type CallContext, CHANGE_KINDS, type ConnectionEvents, LIST_CHANGE_NOTICES } from './connection.js';
import type { ServerMessages } from './rpc-client.js';

const MAX_OPEN_QUESTIONS = 100;
const UNATTRIBUTED_ADVICE =
  'Refused a question that did not say whose call it is for. That is harmless while the gateway only lists tools. A shared server that asks during calls needs "instances: per-user".';

/** Routes what a server sends unasked: its questions and logs to a caller, its notices to the supervisor. */
export class ServerMessageRouter implements ServerMessages {
  private readonly openQuestions = new Map<string, AbortController>();

  constructor(
    private readonly events: ConnectionEvents,
    private readonly respond: (id: RequestId, reply: Reply) => void,
  ) {}

  isWaitingOnUs(): boolean {
    return this.openQuestions.size > 0;
  }

  request(request: RpcRequest, known?: CallContext): void {
    const { id, method, params } = request;
    if (method === 'ping') return this.respond(id, { result: {} });
    const key = writeJson(id);
    if (this.openQuestions.size >= MAX_OPEN_QUESTIONS || this.openQuestions.has(key)) {
      return this.respond(id, failure(ErrorCode.refused, 'Too many requests are waiting for the client.'));
    }
    const context = known ?? this.events.attribute(facetNeededFor(request));
    if (!context) {
      this.events.log(`[gateway] ${UNATTRIBUTED_ADVICE}`);
      const message = 'The gateway cannot tell which caller this request is meant for, so it asked nobody.';
      return this.respond(id, failure(ErrorCode.refused, message));
    }

    const withdrawal = new AbortController();
    this.openQuestions.set(key, withdrawal);
    void context
      .ask(new Map([['question', { method, params }]]), withdrawal.signal)
      .then((answers) => answers.get('question'))
      .catch(() => undefined)
      .then((answer = failure(ErrorCode.internal, 'The client did not answer.')) => {
        this.openQuestions.delete(key);
        if (!withdrawal.signal.aborted) this.respond(id, answer);
      });
  }

  notification({ method, params }: RpcNotification, known?: CallContext): void {
    const changed = CHANGE_KINDS.find((kind) => LIST_CHANGE_NOTICES[kind] === method);
    if (changed) return this.events.listChanged(changed);
    switch (method) {
      case 'notifications/resources/updated':
        return this.events.resourceUpdated(withoutMeta(params, [MetaKey.subscriptionId]));
      case 'notifications/cancelled':
        return this.openQuestions.get(writeJson(params.requestId ?? null))?.abort();
      case 'notifications/message':
      case 'notifications/elicitation/complete': {
        const context = known ?? this.events.attribute();
        return context ? context.notify(method, params) : this.events.log(writeJson(params));
      }
      default:
        return this.events.log(`[gateway] Dropped a notification that is not relayed: ${method}`);
    }
  }

  withdrawQuestions(): void {
    for (const withdrawal of this.openQuestions.values()) withdrawal.abort();
  }
}
