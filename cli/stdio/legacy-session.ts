import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../../core/async/backoff.js';
import { asObject, asString, type JsonObject } from '../../core/json/value.js';
import { notificationText, requestText, type RpcRequest } from '../../core/protocol/jsonrpc.js';
import { CHANGE_KINDS, LIST_CHANGE_NOTICES } from '../../core/upstream/connection.js';
import { headerOf, type HttpResponse, isEventStream } from '../../core/upstream/transports/http-endpoint.js';
import {
  GatewayAway,
  type GatewayLink,
  type Headers,
  LinkError,
  type MessageReader,
} from './gateway-link.js';

const STEP_DEADLINE_MS = 30_000;
const GOODBYE_DEADLINE_MS = 1000;
const MAX_BACKOFF_MS = 5000;
/** Each try with a revoked token goes on the audit record. */
const REFUSED_PAUSE_MS = 300_000;
const NOT_READY = 'Gatehouse is not ready to open a session. Nothing was sent.';

/** Waiting would not help: the token or the URL is wrong. */
class Refused extends LinkError {}

export interface SessionEvents {
  /** A reader for what the present session sends. */
  reader(): MessageReader;
  tell(text: string): void;
  /** The gateway has forgotten the session, and with it the questions that it had asked. */
  lost(): void;
}

/**
 * A legacy client's session, which outlives the gateway's own. The session's stream ends when the gateway does,
 * so a message can wait for a new session before it leaves, and none is ever sent twice.
 */
export class LegacySession {
  private id: string | undefined;
  private greeting: JsonObject = {};
  private hello: JsonObject | undefined;
  private stream: HttpResponse | undefined;
  private checking: Promise<void> | undefined;
  /** The log level and the subscriptions, which a new session must be given again. */
  private readonly settings = new Map<string, RpcRequest>();

  constructor(
    private readonly link: GatewayLink,
    private readonly events: SessionEvents,
    private readonly signal: AbortSignal,
  ) {}

  get isOpen(): boolean {
    return this.hello !== undefined || this.id !== undefined;
  }

  private get headers(): Headers {
    return { 'mcp-session-id': this.id, 'mcp-protocol-version': asString(this.greeting.protocolVersion) };
  }

  async post(text: string, opens: boolean, signal: AbortSignal): Promise<HttpResponse> {
    if (!opens && this.hello && !this.stream) await this.check();
    const { id } = this;
    const response = await this.link.request('POST', opens ? {} : this.headers, signal, text);
    if (opens) this.id = headerOf(response, 'mcp-session-id');
    if (opens || id === undefined || response.statusCode !== 404) return response;
    await response.body.dump();
    if (id === this.id) this.forget();
    throw new LinkError(
      'Gatehouse had ended the session, so this request was not run. A new one is opened: try again.',
    );
  }

  /** An answer goes to the session that asked, or nowhere. */
  async answer(text: string): Promise<void> {
    if (this.id !== undefined) await this.send(text);
  }

  /** Notes what a request that succeeded has changed about the session. */
  learn(request: RpcRequest, result: JsonObject): void {
    const { method, params } = request;
    const uri = `uri ${asString(params.uri)}`;
    if (method === 'logging/setLevel') this.settings.set(method, request);
    else if (method === 'resources/subscribe') this.settings.set(uri, request);
    else if (method === 'resources/unsubscribe') this.settings.delete(uri);
    else if (method === 'initialize') {
      const isFirst = !this.hello;
      [this.hello, this.greeting] = [params, result];
      this.dropStream();
      if (isFirst) void this.watch().catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    if (this.id === undefined) return;
    await this.link
      .request('DELETE', this.headers, AbortSignal.timeout(GOODBYE_DEADLINE_MS))
      .catch(() => undefined);
  }

  /** Reconnects unprompted, so that an idle client still hears of changes. */
  private async watch(): Promise<void> {
    for (let failures = 1; ; failures = this.stream ? 1 : failures + 1) {
      const fault = this.stream ? undefined : await this.check().catch((error: unknown) => error);
      await sleep(
        fault instanceof Refused ? REFUSED_PAUSE_MS : backoffMs(failures, MAX_BACKOFF_MS),
        undefined,
        { signal: this.signal },
      );
    }
  }

  private check(): Promise<void> {
    return (this.checking ??= this.reconnect()
      .catch((error: unknown) => {
        // Whatever broke here, the client's own message has not left.
        throw error instanceof GatewayAway || error instanceof Refused ? error : new GatewayAway(NOT_READY);
      })
      .finally(() => (this.checking = undefined)));
  }

  private async reconnect(): Promise<void> {
    if (this.id !== undefined && (await this.listen())) return;
    if (this.id !== undefined) this.forget();
    try {
      await this.send(requestText('bridge', 'initialize', this.hello), {});
      await this.send(notificationText('notifications/initialized'));
      for (const { method, params } of this.settings.values())
        await this.send(requestText('bridge', method, params));
      if (!(await this.listen())) throw new GatewayAway(NOT_READY);
    } catch (error) {
      this.id = undefined;
      throw error;
    }
    const offered = asObject(this.greeting.capabilities) ?? {};
    for (const kind of CHANGE_KINDS)
      if (offered[kind]) this.events.tell(notificationText(LIST_CHANGE_NOTICES[kind]));
  }

  /** False where the gateway does not know the session. */
  private async listen(): Promise<boolean> {
    const response = await this.link.request('GET', this.headers, this.signal);
    if (!isEventStream(response)) {
      if (response.statusCode !== 404) await this.accept(response);
      await response.body.dump();
      return response.statusCode !== 404;
    }
    this.stream = response;
    const ended = (): void => {
      if (this.stream === response) this.stream = undefined;
    };
    void this.link.read(response, this.events.reader()).then(ended, ended);
    return true;
  }

  /** A message of the bridge's own. Its result is not for the client. */
  private async send(text: string, headers = this.headers): Promise<void> {
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(STEP_DEADLINE_MS)]);
    const response = await this.link.request('POST', headers, signal, text);
    this.id ??= headerOf(response, 'mcp-session-id');
    await this.accept(response);
  }

  private async accept(response: HttpResponse): Promise<void> {
    const { statusCode } = response;
    await this.link
      .read(response, () => undefined)
      .catch((error: Error) => {
        throw statusCode >= 300 && statusCode < 500 ? new Refused(error.message) : error;
      });
    if (statusCode >= 300) throw new GatewayAway(NOT_READY);
  }

  private forget(): void {
    this.id = undefined;
    this.dropStream();
    this.events.lost();
  }

  private dropStream(): void {
    this.stream?.body.destroy();
    this.stream = undefined;
  }
}
