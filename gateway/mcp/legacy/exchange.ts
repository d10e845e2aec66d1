import type { IncomingHttpHeaders } from 'node:http';
import { Cancellation, nativeSignal, type Signal } from '../../../core/async/cancellation.js';
import type { JsonObject } from '../../../core/json/value.js';
import {
  isRequestId,
  notificationText,
  type RequestId,
  type RpcRequest,
} from '../../../core/protocol/jsonrpc.js';
import { metaOf } from '../../../core/protocol/revisions.js';
import type { Answers, Questions } from '../../../core/upstream/connection.js';
import type { Exchange } from '../../calls/exchange.js';
import type { Scope } from '../../calls/scope.js';
import type { Caller } from '../../servers/caller.js';
import type { Channel } from '../channel.js';
import type { Session } from './session.js';

/** One request of a legacy client. What cannot go on its own response goes on the session's stream. */
export class LegacyExchange implements Exchange {
  readonly signal = new Cancellation();
  readonly requestId: RequestId | undefined;
  readonly revision: string | undefined;
  readonly headers: IncomingHttpHeaders | undefined;
  readonly progress: ((params: JsonObject) => void) | undefined;

  constructor(
    private readonly session: Session,
    readonly scope: Scope,
    request?: RpcRequest,
    private readonly channel?: Channel,
  ) {
    const progressToken = request && metaOf(request.params).progressToken;
    this.requestId = request?.id;
    this.revision = session.revision;
    this.headers = channel?.requestHeaders;
    this.progress = isRequestId(progressToken)
      ? (params) => this.notify('notifications/progress', { ...params, progressToken })
      : undefined;
  }

  get caller(): Caller {
    return this.session.caller;
  }

  notify(method: string, params: JsonObject): void {
    this.send(notificationText(method, params));
  }

  async ask(questions: Questions, withdrawal: Signal): Promise<Answers> {
    const either = AbortSignal.any([this.signal.native, nativeSignal(withdrawal)]);
    const send = (text: string): boolean => this.send(text);
    const asked = [...questions].map(
      async ([key, question]) =>
        [key, await this.session.questions.ask(question, this.scope, send, either)] as const,
    );
    return new Map(await Promise.all(asked));
  }

  private send(text: string): boolean {
    return this.channel?.send(text) || this.session.sendOnStream(text, this.scope);
  }
}
