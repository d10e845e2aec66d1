import type { Duplex } from 'node:stream';
import { asObject, asString, type Json, type JsonObject, omit } from '../../../core/json/value.js';
import type { Question } from '../../../core/protocol/capabilities.js';
import type { Reply } from '../../../core/protocol/jsonrpc.js';
import type { Era } from '../../../core/protocol/revisions.js';
import type { Call, ChangeKind, Connection, ConnectionEvents } from '../../../core/upstream/connection.js';
import { UpstreamError } from '../../../core/upstream/errors.js';
import { Line } from './line.js';

/** The lender keeps a call's deadlines, and so is given time to report that one has passed. */
const GRACE_MS = 10_000;

/** A shared server's process on another replica. Policy, consent and the record all happen here, as for any call. */
export class BorrowedConnection implements Connection {
  era: Era = 'legacy';
  hello: JsonObject = {};
  private readonly line: Line;
  private readonly calls = new Map<Json | undefined, Call>();
  /** Why a call was not let into its next round. */
  private readonly interruptions = new WeakMap<Call, unknown>();
  private lastKey = 0;

  constructor(
    socket: Duplex,
    private readonly events: ConnectionEvents,
  ) {
    this.line = new Line(socket, {
      request: (method, params, signal) => this.answer(method, params, signal),
      notification: (method, params) => this.note(method, params),
    });
  }

  get closed(): Promise<UpstreamError> {
    return this.line.closed;
  }

  async open(timeoutMs: number, signal: AbortSignal): Promise<void> {
    const { result = {} } = await this.line.request('open', {}, timeoutMs + GRACE_MS, signal);
    [this.era, this.hello] = [result.era as Era, asObject(result.hello) ?? {}];
  }

  async call(call: Call): Promise<Reply> {
    const { method, params, context, timeouts, mirroredHeaders } = call;
    const { userId, target, facets, logLevel, wantsLogs, progress, signal } = context;
    const key = ++this.lastKey;
    const terms = {
      key,
      method,
      // At this level the lender keeps them as the text that was sent.
      arguments: params.arguments,
      rest: omit(params, ['arguments']),
      caller: { userId, target, facets, logLevel, wantsLogs },
      wantsProgress: progress !== undefined,
      timeouts: { ...timeouts },
      mirroredHeaders,
    };
    this.calls.set(key, call);
    try {
      return await this.line.request('call', terms, timeouts.ceilingMs + GRACE_MS, signal);
    } catch (error) {
      throw this.interruptions.get(call) ?? error;
    } finally {
      this.calls.delete(key);
    }
  }

  query(method: string, params: JsonObject | undefined, timeoutMs: number): Promise<Reply> {
    return this.line.request('query', { method, params, timeoutMs }, timeoutMs + GRACE_MS);
  }

  subscribe(uri: string, timeoutMs: number): Promise<Reply> {
    return this.line.request('subscribe', { uri }, timeoutMs + GRACE_MS);
  }

  unsubscribe(uri: string): void {
    this.line.notify('unsubscribe', { uri });
  }

  /** The lender asks the server itself, before each call. */
  async isAlive(): Promise<boolean> {
    return true;
  }

  /** A shared server is told nobody's roots. */
  rootsChanged(): void {}

  close(reason?: UpstreamError): Promise<void> {
    return this.line.close(reason);
  }

  private async answer(method: string, params: JsonObject, signal: AbortSignal): Promise<Reply> {
    const call = this.calls.get(params.key);
    if (!call) throw new UpstreamError('closed', 'asked about a call that has ended');
    if (method === 'ask') {
      const questions = new Map(params.questions as unknown as [string, Question][]);
      return { result: { answers: [...(await call.context.ask(questions, signal))] } };
    }
    await call.beforeContinuing().catch((error: unknown) => {
      this.interruptions.set(call, error);
      throw error;
    });
    return { result: {} };
  }

  private note(method: string, params: JsonObject): void {
    const context = this.calls.get(params.key)?.context;
    const content = asObject(params.params) ?? {};
    if (method === 'changed') this.events.listChanged(params.kind as ChangeKind);
    else if (method === 'updated') this.events.resourceUpdated(content);
    else if (method === 'progress') context?.progress?.(content);
    else context?.notify(asString(params.method) ?? '', content);
  }
}
