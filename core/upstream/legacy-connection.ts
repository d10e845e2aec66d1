import { PRODUCT } from '../config/product.js';
import { asObject, asString, type JsonObject } from '../json/value.js';
import { capabilitiesFor, type Facet } from '../protocol/capabilities.js';
import type { Reply } from '../protocol/jsonrpc.js';
import { isAtLeast, LATEST_LEGACY_REVISION, LEGACY_REVISIONS } from '../protocol/revisions.js';
import { quoted } from '../text/printable.js';
import { type Call, type Connection, type ConnectionEvents, within } from './connection.js';
import { UpstreamError } from './errors.js';
import { RpcClient } from './rpc-client.js';
import { ServerMessageRouter } from './server-messages.js';
import type { Transport } from './transports/transport.js';

/** For small requests whose failure changes nothing. */
const ASIDE_DEADLINE_MS = 5000;
/** A session that has just spoken needs no ping, so a busy one pays for none. */
const JUST_HEARD_MS = 20;

/** A connection that opens with `initialize`, and on which the server sends requests of its own. */
export class LegacyConnection implements Connection {
  readonly era = 'legacy';
  hello: JsonObject = {};
  private readonly rpc: RpcClient;
  private logLevel: string | undefined;

  constructor(
    transport: Transport,
    private readonly facets: readonly Facet[],
    events: ConnectionEvents,
  ) {
    const router = new ServerMessageRouter(events, (id, reply) => this.rpc.respond(id, reply));
    this.rpc = new RpcClient(transport, router, (text) => events.log(text));
    void this.rpc.closed.then(() => router.withdrawQuestions());
  }

  get closed(): Promise<UpstreamError> {
    return this.rpc.closed;
  }

  async open(signal: AbortSignal): Promise<void> {
    const params = {
      protocolVersion: LATEST_LEGACY_REVISION,
      capabilities: capabilitiesFor(this.facets),
      clientInfo: PRODUCT,
    };
    const { result, error } = await this.rpc.request('initialize', params, { signal });
    if (error) throw new UpstreamError('wrong-era', 'refused to initialize', error.message);
    const revision = asString(result.protocolVersion) ?? '';
    // The first SDKs spoke 2024-10-07, which differs in nothing that we use.
    if (!LEGACY_REVISIONS.includes(revision) && revision !== '2024-10-07') {
      throw new UpstreamError('wrong-era', `speaks the unknown protocol revision ${quoted(revision)}`);
    }
    this.hello = result;
    this.rpc.transport.negotiated?.(revision);
    await this.rpc.notify('notifications/initialized');
    await this.rpc.transport.listen?.();
  }

  async call({ method, params, context, timeouts }: Call): Promise<Reply> {
    if (context.logLevel !== undefined) await this.requestLogs(context.logLevel);
    try {
      return await this.rpc.request(method, params, {
        timeouts,
        context,
        signal: context.signal,
        cancel: this.cancel,
      });
    } catch (error) {
      if (isSessionLost(error)) void this.rpc.close(new UpstreamError('closed', 'ended its session'));
      throw error;
    }
  }

  query(method: string, params: JsonObject | undefined, timeoutMs: number): Promise<Reply> {
    return this.rpc.request(method, params, { timeouts: within(timeoutMs), cancel: this.cancel });
  }

  subscribe(uri: string, timeoutMs: number): Promise<Reply> {
    return this.query('resources/subscribe', { uri }, timeoutMs);
  }

  unsubscribe(uri: string): void {
    this.query('resources/unsubscribe', { uri }, ASIDE_DEADLINE_MS).catch(() => undefined);
  }

  async isAlive(): Promise<boolean> {
    if (!this.rpc.transport.hasSession || performance.now() - this.rpc.lastHeardAt < JUST_HEARD_MS)
      return true;
    return this.query('ping', undefined, ASIDE_DEADLINE_MS).then(
      () => true,
      (error: unknown) => !isSessionLost(error),
    );
  }

  rootsChanged(): void {
    if (this.facets.includes('roots'))
      this.rpc.notify('notifications/roots/list_changed').catch(() => undefined);
  }

  close(reason?: UpstreamError): Promise<void> {
    return this.rpc.close(reason);
  }

  private readonly cancel = (requestId: number): void => {
    this.rpc.notify('notifications/cancelled', { requestId }).catch(() => undefined);
  };

  /** The level is per connection, so it is the most detailed that any caller wants. Each gets only its own share. */
  private async requestLogs(level: string): Promise<void> {
    const covered = this.logLevel !== undefined && isAtLeast(level, this.logLevel);
    if (covered || asObject(this.hello.capabilities)?.logging === undefined) return;
    this.logLevel = level;
    await this.query('logging/setLevel', { level }, ASIDE_DEADLINE_MS).catch(() => undefined);
  }
}

function isSessionLost(error: unknown): boolean {
  return error instanceof UpstreamError && error.fault === 'session-lost';
}
