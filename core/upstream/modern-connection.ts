import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../async/backoff.js';
import { nativeSignal } from '../async/cancellation.js';
import { PRODUCT } from '../config/product.js';
import { asArray, asObject, asString, type JsonObject, omit } from '../json/value.js';
import { capabilitiesFor, type Question } from '../protocol/capabilities.js';
import { encodeHeaderValue, headerNameOf } from '../protocol/headers.js';
import { ErrorCode, failure, type Reply } from '../protocol/jsonrpc.js';
import { MetaKey, MODERN_REVISION, withMeta } from '../protocol/revisions.js';
import { ChangeListener } from './change-listener.js';
import { type Call, type Connection, type ConnectionEvents, within } from './connection.js';
import { UpstreamError } from './errors.js';
import { type RequestOptions, RpcClient } from './rpc-client.js';
import { ServerMessageRouter } from './server-messages.js';
import type { Transport } from './transports/transport.js';

const MAX_ROUNDS = 32;
const MAX_QUESTIONS_PER_ROUND = 100;
const MAX_PAUSE_MS = 2000;

/** A connection with no handshake, on which the server asks by answering `input_required`. */
export class ModernConnection implements Connection {
  readonly era = 'modern';
  hello: JsonObject = {};
  private readonly rpc: RpcClient;
  private readonly listener: ChangeListener;

  constructor(transport: Transport, events: ConnectionEvents) {
    const router = new ServerMessageRouter(events, (id, reply) => this.rpc.respond(id, reply));
    this.listener = new ChangeListener(
      (notifications, signal) => this.request('subscriptions/listen', { notifications }, { signal }),
      events,
    );
    this.rpc = new RpcClient(
      transport,
      {
        isWaitingOnUs: () => false,
        request: ({ id }) => this.rpc.respond(id, failure(ErrorCode.methodNotFound, 'Method not found')),
        notification: (notification, context) =>
          notification.method === 'notifications/subscriptions/acknowledged'
            ? this.listener.acknowledged(notification.params)
            : router.notification(notification, context),
      },
      (text) => events.log(text),
    );
    void this.rpc.closed.then(() => this.listener.stop());
  }

  get closed(): Promise<UpstreamError> {
    return this.rpc.closed;
  }

  async open(signal: AbortSignal): Promise<void> {
    const { result, error } = await this.request('server/discover', {}, { signal, cancel: undefined });
    if (error) throw new UpstreamError('wrong-era', 'refused discovery', error.message);
    if (!asArray(result.supportedVersions).includes(MODERN_REVISION)) {
      throw new UpstreamError('wrong-era', 'speaks no protocol revision that this gateway knows');
    }
    this.hello = result;
    await this.listener.start(asObject(result.capabilities) ?? {});
  }

  async call(call: Call): Promise<Reply> {
    const { method, context, timeouts, mirroredHeaders: headers } = call;
    const startedAt = performance.now();
    let { params } = call;
    for (let round = 1; round <= MAX_ROUNDS; round++) {
      if (round > 1) await call.beforeContinuing();
      const options = { timeouts: { ...timeouts, startedAt }, context, headers, signal: context.signal };
      const reply = await this.request(method, params, options);
      const type = reply.result?.resultType ?? 'complete';
      if (reply.error || type === 'complete') return reply;
      if (type !== 'input_required')
        throw new UpstreamError('protocol', 'answered with a kind of result that is not relayed');

      const questions = questionsIn(reply.result);
      // State with no questions means "come back later".
      if (questions.size === 0)
        await sleep(backoffMs(round, MAX_PAUSE_MS), undefined, { signal: nativeSignal(context.signal) });
      const inputResponses = await this.answer(questions, call);
      if (inputResponses.error) return inputResponses;
      params = {
        ...omit(call.params, ['inputResponses']),
        inputResponses: questions.size === 0 ? undefined : inputResponses.result,
        requestState: reply.result.requestState,
      };
    }
    throw new UpstreamError('protocol', `was still asking for input after ${MAX_ROUNDS} rounds`);
  }

  query(method: string, params: JsonObject | undefined, timeoutMs: number): Promise<Reply> {
    return this.request(method, params ?? {}, { timeouts: within(timeoutMs) });
  }

  subscribe(uri: string, timeoutMs: number): Promise<Reply> {
    return this.listener.add(uri, timeoutMs);
  }

  unsubscribe(uri: string): void {
    this.listener.remove(uri);
  }

  async isAlive(): Promise<boolean> {
    return true;
  }

  /** A modern server asks for the roots whenever it needs them. */
  rootsChanged(): void {}

  close(reason?: UpstreamError): Promise<void> {
    return this.rpc.close(reason);
  }

  /** This era has no way to hand a server an error as an answer, so a question that fails ends the call. */
  private async answer(questions: Map<string, Question>, { context }: Call): Promise<Reply> {
    const results: [string, JsonObject][] = [];
    for (const [key, answer] of questions.size === 0 ? [] : await context.ask(questions, context.signal)) {
      if (answer.error && questions.get(key)?.method !== 'roots/list') return answer;
      results.push([key, answer.result ?? { roots: [] }]);
    }
    return { result: Object.fromEntries(results) };
  }

  private request(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    const envelope = {
      [MetaKey.protocolVersion]: MODERN_REVISION,
      [MetaKey.clientCapabilities]: capabilitiesFor(options.context?.facets ?? []),
      [MetaKey.clientInfo]: PRODUCT,
      [MetaKey.logLevel]: options.context?.wantsLogs ? (options.context.logLevel ?? 'info') : undefined,
    };
    const name = headerNameOf(method, params);
    const headers = {
      ...options.headers,
      ...(name === undefined ? {} : { 'mcp-name': encodeHeaderValue(name) }),
      'mcp-method': method,
      'mcp-protocol-version': MODERN_REVISION,
    };
    // Over HTTP, dropping the request's stream is the cancellation.
    const cancel = (requestId: number): void => {
      if (this.rpc.transport.streamPerRequest) return;
      this.rpc.notify('notifications/cancelled', { requestId, _meta: envelope }).catch(() => undefined);
    };
    return this.rpc.request(method, withMeta(params, envelope), { cancel, ...options, headers });
  }
}

function questionsIn(result: JsonObject): Map<string, Question> {
  const entries = Object.entries(asObject(result.inputRequests) ?? {});
  if (entries.length > MAX_QUESTIONS_PER_ROUND) {
    throw new UpstreamError('protocol', `asked more than ${MAX_QUESTIONS_PER_ROUND} questions at once`);
  }
  return new Map(
    entries.map(([key, request]) => [
      key,
      {
        method: asString(asObject(request)?.method) ?? '',
        params: asObject(asObject(request)?.params) ?? {},
      },
    ]),
  );
}
