import { Cancellation, type Signal } from '../../../core/async/cancellation.js';
import { asObject, type JsonObject } from '../../../core/json/value.js';
import type { Question } from '../../../core/protocol/capabilities.js';
import { ErrorCode, failure, type Reply } from '../../../core/protocol/jsonrpc.js';
import type { Answers, Questions } from '../../../core/upstream/connection.js';
import type { Exchange } from '../../calls/exchange.js';
import type { Scope } from '../../calls/scope.js';
import type { Caller } from '../../servers/caller.js';
import type { Round } from './round.js';

const UNANSWERED = failure(ErrorCode.refused, 'The client did not answer.');

interface Waiting {
  readonly question: Question;
  readonly settle: (answer: Reply) => void;
  /** Only a question that went out can be answered. */
  sent: boolean;
}

/**
 * A modern client's call, across its rounds. To ask, it ends the present round with `input_required` and
 * stays pending here, so the server behind it sees one call and one ordinary answer.
 */
export class ModernCall implements Exchange {
  readonly signal = new Cancellation();
  readonly requestId: Exchange['requestId'];
  readonly headers: Exchange['headers'];
  readonly progress: ((params: JsonObject) => void) | undefined;
  readonly askAndEnd: Exchange['askAndEnd'];
  private readonly waiting = new Map<string, Waiting>();
  private round: Round | undefined;
  private reply: Reply | undefined;

  constructor(
    readonly caller: Caller,
    readonly scope: Scope,
    first: Round,
    /** Returns the state that resumes it. Absent where the method cannot ask for input. */
    private pause: ((call: ModernCall) => string) | undefined,
    readonly returned?: Exchange['returned'],
  ) {
    this.requestId = first.id;
    this.headers = first.channel.requestHeaders;
    this.progress = first.progressToken === undefined ? undefined : (params) => this.reportProgress(params);
    this.askAndEnd = pause && ((questions, state) => this.requireInput(questions, state));
    this.attach(first);
  }

  notify(method: string, params: JsonObject): void {
    this.round?.notify(method, params);
  }

  async ask(questions: Questions, signal: Signal): Promise<Answers> {
    const asked = [...questions].map(
      async ([key, question]) => [key, await this.queue(key, question, signal)] as const,
    );
    this.flush();
    return new Map(await Promise.all(asked));
  }

  /** A question that the retry leaves unanswered is asked again. */
  resume(round: Round, responses: JsonObject): void {
    for (const [key, { sent, settle }] of this.waiting) {
      const result = sent && Object.hasOwn(responses, key) ? asObject(responses[key]) : undefined;
      if (result) settle({ result });
    }
    this.attach(round);
    this.flush();
  }

  /** If no round is open, the reply waits for the client's return. */
  finish(reply: Reply): void {
    this.reply = reply;
    this.stopAsking();
    this.flush();
  }

  cancel(): void {
    this.signal.abort();
    this.stopAsking();
  }

  /** In this era, a dropped response is the cancellation. */
  private attach(round: Round): void {
    this.round = round;
    round.channel.whenDropped(() => this.cancel());
  }

  private queue(wanted: string, question: Question, signal: Signal): Promise<Reply> {
    if (!this.pause || signal.aborted) return Promise.resolve(UNANSWERED);
    let key = wanted;
    for (let copy = 2; this.waiting.has(key); copy++) key = `${wanted}_${copy}`;
    return new Promise((resolve) => {
      const withdraw = (): void => settle(UNANSWERED);
      const settle = (answer: Reply): void => {
        this.waiting.delete(key);
        signal.removeEventListener('abort', withdraw);
        resolve(answer);
      };
      signal.addEventListener('abort', withdraw);
      this.waiting.set(key, { question, settle, sent: false });
    });
  }

  private stopAsking(): void {
    this.pause = undefined;
    for (const { settle } of this.waiting.values()) settle(UNANSWERED);
  }

  /** Ends the open round, if there is anything to end it with. */
  private flush(): void {
    const { round, reply, pause } = this;
    if (round && reply) {
      [this.round, this.reply] = [undefined, undefined];
      round.finish(reply);
    } else if (round && pause && this.waiting.size > 0) {
      for (const waiting of this.waiting.values()) waiting.sent = true;
      this.requireInput(
        new Map([...this.waiting].map(([key, { question }]) => [key, question])),
        pause(this),
      );
    }
  }

  private requireInput(questions: Questions, state: string): void {
    const { round } = this;
    this.round = undefined;
    round?.requireInput(
      Object.fromEntries([...questions].map(([key, question]) => [key, { ...question }])),
      state,
    );
  }

  private reportProgress(params: JsonObject): void {
    const progressToken = this.round?.progressToken;
    if (progressToken !== undefined) this.notify('notifications/progress', { ...params, progressToken });
  }
}
