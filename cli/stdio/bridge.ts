import { setMaxListeners } from 'node:events';
import { settlesWithin } from '../../core/async/deadline.js';
import { parseJson } from '../../core/json/parse.js';
import { asObject, isArray, type Json, type JsonObject } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import { messageOf } from '../../core/model/errors.js';
import {
  classify,
  ErrorCode,
  failure,
  MAX_MESSAGE_SIZE,
  parseMessageText,
  type RequestId,
  responseText,
  type RpcMessage,
  type RpcRequest,
} from '../../core/protocol/jsonrpc.js';
import type { Excerpt } from '../../core/upstream/transports/transport.js';
import { note } from '../output.js';
import { broken, type GatewayLink, type MessageReader, whenReachable } from './gateway-link.js';
import { LegacySession } from './legacy-session.js';
import { isModern, ModernRequests } from './modern-requests.js';
import { Questions } from './questions.js';

/** For the answers that are still due when the client has closed its end, as a script does that pipes requests in. */
const LAST_ANSWERS_MS = 30_000;

const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const SCALAR_MEMBER = String.raw`"\w+"\s*:\s*"[^"\\]*"`;
const ID_BEFORE_BULK = new RegExp(String.raw`^\s*\{\s*(?:${SCALAR_MEMBER}\s*,\s*)*${ID}`);
const ID_AFTER_BULK = new RegExp(String.raw`${ID}\s*(?:,\s*${SCALAR_MEMBER}\s*)*\}\s*$`);

interface Underway {
  readonly request: RpcRequest;
  readonly cancellation: AbortController;
  readonly done: Promise<void>;
}

/** Carries messages between a client's pipes and the gateway, as the text that was sent. Every request gets an answer. */
export class Bridge {
  private readonly lifetime = new AbortController();
  private readonly questions = new Questions();
  private readonly legacy: LegacySession;
  private readonly modern: ModernRequests;
  private readonly underway = new Map<string, Underway>();
  /** A request leaves only after the `initialize` and the notifications before it have arrived. */
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly link: GatewayLink,
    private readonly tell: (text: string) => void,
  ) {
    const { signal } = this.lifetime;
    setMaxListeners(0, signal);
    const lost = (): void => this.questions.abandon().forEach((notice) => tell(notice));
    this.legacy = new LegacySession(link, { reader: () => this.reader(), tell, lost }, signal);
    this.modern = new ModernRequests(link);
  }

  receive(text: string): void {
    if (text === '') return;
    let value: Json;
    try {
      value = parseMessageText(text, 'server');
    } catch (error) {
      return this.tell(responseText(null, failure(ErrorCode.parse, `Parse error: ${messageOf(error)}.`)));
    }
    const messages = (isArray(value) ? value : [value]).map(classify);
    const single = isArray(value) ? undefined : messages[0];
    if (single?.kind === 'invalid')
      return this.tell(
        responseText(single.id, failure(ErrorCode.invalidRequest, `Invalid request: ${single.problem}.`)),
      );
    if (messages.length > 0 && messages.every(({ kind }) => kind === 'response'))
      return (isArray(value) ? value : [value]).forEach((each) => this.answer(asObject(each) ?? {}));
    if (
      single?.kind === 'notification' &&
      single.method === 'notifications/cancelled' &&
      this.cancel(single.params)
    )
      return;

    const cancellation = new AbortController();
    const signal = AbortSignal.any([this.lifetime.signal, cancellation.signal]);
    const requests = messages.filter((message) => message.kind === 'request');
    const done = this.turn.then(() => this.forward(text, single, requests, signal));
    if (requests.length === 0 || requests[0]?.method === 'initialize') this.turn = done;
    for (const request of requests) {
      const key = writeJson(request.id);
      this.underway.set(key, { request, cancellation, done });
      void done.then(() => this.underway.get(key)?.done === done && this.underway.delete(key));
    }
  }

  /** Called when a line outgrows the limit, and again with its tail when it ends. */
  refuseOversized({ head, tail }: Excerpt): void {
    if (tail === '') return;
    const id = parseJson(
      (ID_BEFORE_BULK.exec(head) ?? ID_AFTER_BULK.exec(tail))?.[1] ?? 'null',
    ) as RequestId | null;
    const refusal = failure(
      ErrorCode.invalidRequest,
      `The message is larger than the limit of ${MAX_MESSAGE_SIZE}.`,
    );
    if (/^[^{]*\{[^{]*"(result|error)"\s*:/.test(head)) this.answer({ jsonrpc: '2.0', id, ...refusal });
    else this.tell(responseText(id, refusal));
  }

  async settled(): Promise<void> {
    const due = [...this.underway.values()].filter(
      ({ request }) => request.method !== 'subscriptions/listen',
    );
    await settlesWithin(Promise.all([this.turn, ...due.map(({ done }) => done)]), LAST_ANSWERS_MS);
  }

  async close(): Promise<void> {
    this.lifetime.abort();
    await this.legacy.close();
  }

  private answer(message: JsonObject): void {
    const text = this.questions.answer(message);
    if (text !== undefined) void this.legacy.answer(text).catch((error: unknown) => note(messageOf(error)));
  }

  /** Drops the request's stream, which is how the modern era cancels. Tells whether that is all there is to do. */
  private cancel({ requestId = null }: JsonObject): boolean {
    const underway = this.underway.get(writeJson(requestId));
    underway?.cancellation.abort();
    return underway ? isModern(underway.request) : !this.legacy.isOpen;
  }

  /** Never rejects. `single` is absent for a batch. */
  private async forward(
    text: string,
    single: RpcMessage | undefined,
    requests: readonly RpcRequest[],
    signal: AbortSignal,
  ): Promise<void> {
    const modern = single && 'method' in single && isModern(single) ? single : undefined;
    const unanswered = new Map(requests.map((request) => [writeJson(request.id), request]));
    const readerNow = (): MessageReader => {
      const pass = modern ? this.tell : this.reader();
      return (received, value) => {
        for (const reply of (isArray(value) ? value : [value]).map(classify)) {
          const request = reply.kind === 'response' ? unanswered.get(writeJson(reply.id)) : undefined;
          if (!request || reply.kind !== 'response') continue;
          unanswered.delete(writeJson(reply.id));
          if (reply.reply.result) (modern ? this.modern : this.legacy).learn(request, reply.reply.result);
        }
        pass(received, value);
      };
    };
    try {
      if (modern?.kind === 'request' && modern.method === 'subscriptions/listen')
        await this.modern.listen(text, modern, readerNow(), signal);
      else {
        const opens = requests[0]?.method === 'initialize';
        const post = modern
          ? () => this.modern.post(text, modern, signal)
          : () => this.legacy.post(text, opens, signal);
        await this.link.read(await whenReachable(post, signal), readerNow());
      }
      if (unanswered.size > 0) throw broken('closed');
    } catch (error) {
      if (signal.aborted) return;
      note(messageOf(error));
      const answers = [...unanswered.values()].map(({ id }) =>
        responseText(id, failure(ErrorCode.internal, messageOf(error))),
      );
      if (answers.length > 0) this.tell(single ? answers.join() : `[${answers.join()}]`);
    }
  }

  private reader(): MessageReader {
    const rename = this.questions.renamer();
    return (text, value) => {
      const shown = rename(text, asObject(value) ?? {});
      if (shown !== undefined) this.tell(shown);
    };
  }
}
