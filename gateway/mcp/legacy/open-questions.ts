import type { Question } from '../../../core/protocol/capabilities.js';
import {
  ErrorCode,
  failure,
  notificationText,
  type Reply,
  requestText,
  type RpcResponse,
} from '../../../core/protocol/jsonrpc.js';
import type { Scope } from '../../calls/scope.js';

interface Waiting {
  /** That of the request which the question belongs to. */
  readonly scope: Scope;
  readonly settle: (reply: Reply) => void;
}

/** Our requests to one legacy client. The ids are ours, so two servers' questions cannot be confused. */
export class OpenQuestions {
  private readonly waiting = new Map<string, Waiting>();
  private count = 0;

  constructor(private readonly answerMs: number) {}

  ask(
    { method, params }: Question,
    scope: Scope,
    send: (text: string) => boolean,
    signal: AbortSignal,
  ): Promise<Reply> {
    const requestId = `gatehouse-${++this.count}`;
    if (signal.aborted || !send(requestText(requestId, method, params))) {
      return Promise.resolve(failure(ErrorCode.internal, 'The client has no open stream to be asked on.'));
    }
    return new Promise((resolve) => {
      const settle = (reply: Reply): void => {
        this.waiting.delete(requestId);
        clearTimeout(timer);
        signal.removeEventListener('abort', withdraw);
        resolve(reply);
      };
      const withdraw = (): void => {
        send(notificationText('notifications/cancelled', { requestId }));
        settle(failure(ErrorCode.refused, 'The client did not answer in time.'));
      };
      const timer = setTimeout(withdraw, this.answerMs);
      signal.addEventListener('abort', withdraw);
      this.waiting.set(requestId, { scope, settle });
    });
  }

  /** An answer that nobody asked for changes nothing, nor does one that comes with a narrower token. */
  answered({ id, reply }: RpcResponse, scope: Scope): void {
    const waiting = typeof id === 'string' ? this.waiting.get(id) : undefined;
    if (waiting && scope.covers(waiting.scope)) waiting.settle(reply);
  }

  abandonAll(): void {
    for (const { settle } of this.waiting.values())
      settle(failure(ErrorCode.refused, 'The client has gone.'));
  }
}
