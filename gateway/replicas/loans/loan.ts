import type { Duplex } from 'node:stream';
import { asObject, asString, type Json, type JsonObject } from '../../../core/json/value.js';
import { ErrorCode, failure, type Reply } from '../../../core/protocol/jsonrpc.js';
import type { Call, CallContext, ChangeKind, Connection } from '../../../core/upstream/connection.js';
import { UpstreamError } from '../../../core/upstream/errors.js';
import type { Instance } from '../../../core/upstream/instance.js';
import type { Listing } from '../../../core/upstream/listing.js';
import type { Watcher } from '../../../core/upstream/subscriptions.js';
import { definesTheSame } from '../../servers/survey.js';
import { Line } from './line.js';

const UNANSWERED = failure(ErrorCode.internal, 'The client did not answer.');

/** A call as the borrower describes it. */
interface Terms extends Pick<Call, 'method' | 'timeouts' | 'mirroredHeaders'> {
  readonly key: number;
  readonly arguments?: Json;
  readonly rest: JsonObject;
  readonly caller: Pick<CallContext, 'userId' | 'target' | 'facets' | 'logLevel' | 'wantsLogs'>;
  readonly wantsProgress: boolean;
}

/** Lets another replica use one run of a shared server's process. It ends with that process. */
export class Loan {
  private readonly line: Line;
  private readonly watchers = new Map<string, Watcher>();
  private readonly calls = new Set<Promise<unknown>>();
  private connection: Connection | undefined;
  /** What the borrower last read, and so judges calls by. */
  private seen: Listing | undefined;

  constructor(
    socket: Duplex,
    private readonly instance: Instance,
  ) {
    this.line = new Line(socket, {
      request: (method, params, signal) =>
        method === 'call'
          ? this.counting(this.call(params as unknown as Terms, signal))
          : this.aside(method, params, signal),
      notification: (_method, params) => this.unwatch(asString(params.uri) ?? ''),
    });
    void this.ended.then(() => {
      for (const uri of this.watchers.keys()) this.unwatch(uri);
    });
  }

  get ended(): Promise<unknown> {
    return this.line.closed;
  }

  listChanged(kind: ChangeKind): void {
    this.line.notify('changed', { kind });
  }

  /** Ends it at the first moment when no call is under way. The borrower then finds the server a new home. */
  async drain(): Promise<void> {
    while (this.calls.size > 0) {
      await Promise.allSettled(this.calls);
      // Lets their answers be written.
      await new Promise(setImmediate);
    }
    await this.close();
  }

  close(): Promise<void> {
    return this.line.close();
  }

  private counting(call: Promise<Reply>): Promise<Reply> {
    this.calls.add(call);
    return call.finally(() => this.calls.delete(call));
  }

  private call(terms: Terms, signal: AbortSignal): Promise<Reply> {
    const { key, method, timeouts, mirroredHeaders } = terms;
    const context: CallContext = {
      ...terms.caller,
      signal,
      progress: terms.wantsProgress ? (params) => this.line.notify('progress', { key, params }) : undefined,
      notify: (notice, params) => this.line.notify('notify', { key, method: notice, params }),
      ask: async (asked, withdrawal) => {
        const questions = [...asked].map(([name, question]) => [name, { ...question }]);
        const reply = await this.line
          .request('ask', { key, questions }, timeouts.ceilingMs, withdrawal)
          .catch(() => undefined);
        const answers = new Map(reply?.result?.answers as [string, Reply][] | undefined);
        return new Map([...asked.keys()].map((name) => [name, answers.get(name) ?? UNANSWERED]));
      },
    };
    const beforeContinuing = async (): Promise<void> => {
      await this.line.request('continue', { key }, timeouts.silenceMs, signal);
    };
    return this.instance.use(context, ({ connection, listing }) => {
      this.stayWith(connection);
      if (!this.seen || (this.seen !== listing && !definesTheSame(this.seen, listing)))
        throw new UpstreamError('session-lost', 'has just changed its definitions');
      this.seen = listing;
      const params = { ...terms.rest, arguments: terms.arguments };
      return connection.call({ method, params, context, timeouts, mirroredHeaders, beforeContinuing });
    });
  }

  private aside(request: string, params: JsonObject, signal: AbortSignal): Promise<Reply> {
    return this.instance.useAside(signal, async ({ connection, listing }) => {
      this.stayWith(connection);
      if (request === 'subscribe') return this.watch(connection, asString(params.uri) ?? '');
      const method = asString(params.method) ?? '';
      if (!method.startsWith('resources/')) this.seen = listing;
      if (request === 'open') return { result: { era: connection.era, hello: connection.hello } };
      return connection.query(method, asObject(params.params), Number(params.timeoutMs));
    });
  }

  private stayWith(connection: Connection): void {
    if (!this.connection) void connection.closed.then((reason) => this.line.close(reason));
    this.connection ??= connection;
    if (connection !== this.connection) throw new UpstreamError('session-lost', 'was restarted');
  }

  private watch(connection: Connection, uri: string): Promise<Reply> {
    const watcher: Watcher = this.watchers.get(uri) ?? ((params) => this.line.notify('updated', { params }));
    this.watchers.set(uri, watcher);
    return this.instance.watch(connection, uri, watcher);
  }

  private unwatch(uri: string): void {
    const watcher = this.watchers.get(uri);
    if (watcher) this.instance.unwatch(uri, watcher);
    this.watchers.delete(uri);
  }
}
