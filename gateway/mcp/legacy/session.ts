import type { Cancellation } from '../../../core/async/cancellation.js';
import { asObject, asString, type JsonObject } from '../../../core/json/value.js';
import { writeJson } from '../../../core/json/write.js';
import { facetsOf } from '../../../core/protocol/capabilities.js';
import {
  ErrorCode,
  failure,
  notificationText,
  type Reply,
  responseText,
  type RpcMessage,
  type RpcNotification,
  type RpcRequest,
} from '../../../core/protocol/jsonrpc.js';
import { LATEST_LEGACY_REVISION, LEGACY_REVISIONS, LOG_LEVELS } from '../../../core/protocol/revisions.js';
import { CHANGE_KINDS, type ChangeKind, LIST_CHANGE_NOTICES } from '../../../core/upstream/connection.js';
import type { Exchange } from '../../calls/exchange.js';
import type { Scope } from '../../calls/scope.js';
import type { Principal } from '../../identity/principal.js';
import type { Caller } from '../../servers/caller.js';
import type { Listener } from '../audience.js';
import type { Channel } from '../channel.js';
import { clientNameOf, type Endpoints, type Visit } from '../visit.js';
import { LegacyExchange } from './exchange.js';
import { OpenQuestions } from './open-questions.js';
import type { SessionTerms } from './session-store.js';
import { Watches } from './watches.js';

/**
 * What one legacy client has agreed with us, and what it has under way. It belongs to one user and one URL.
 * It grants nothing: each request reaches what its own token does.
 */
export class Session implements Listener {
  caller: Caller;
  /** Undefined until `initialize`. */
  revision: string | undefined;
  lastUsedAt = performance.now();
  readonly questions: OpenQuestions;
  /** False once it rests on something that no other process could take over: its stream, or a subscription. */
  private isPortable = true;
  /** The stream for messages that belong to no open request. */
  private stream: Channel | undefined;
  private streamTokenId: string | undefined;
  private readonly unsentNotices = new Set<ChangeKind>();
  private readonly requests = new Map<string, Cancellation>();
  private readonly watches: Watches;

  constructor(
    readonly id: string,
    /** That of its stream or, while it has none, of its latest request. */
    public scope: Scope,
    principal: Principal,
    private readonly endpoints: Endpoints,
    private readonly onClosed: () => void,
  ) {
    this.caller = {
      ...principal,
      era: 'legacy',
      facets: [],
      client: undefined,
      sessionId: id,
      logLevel: undefined,
    };
    this.questions = new OpenQuestions(endpoints.limits.answerSeconds * 1000);
    this.watches = new Watches(endpoints.methods, (params, server) => {
      if (this.scope.includes(server))
        this.stream?.send(notificationText('notifications/resources/updated', params));
    });
  }

  get isBusy(): boolean {
    return this.requests.size > 0 || this.stream?.isOpen === true;
  }

  /** Each request brings its own token, and with it the user's present groups. */
  visitedBy(principal: Principal, scope: Scope): void {
    this.lastUsedAt = performance.now();
    if (!this.stream?.isOpen) this.scope = scope;
    if (principal.user !== this.caller.user || principal.tokenId !== this.caller.tokenId) {
      this.caller = { ...this.caller, servers: undefined, ...principal };
    }
  }

  /** The newest stream wins, since a client that reconnects may leave a dead one behind. */
  attachStream({ channel, scope }: Visit): void {
    this.stream?.end();
    this.scope = scope;
    this.stream = channel;
    this.streamTokenId = this.caller.tokenId;
    channel.whenDropped(() => (this.lastUsedAt = performance.now()));
    for (const kind of this.unsentNotices) this.listChanged(kind);
  }

  usesToken(tokenId: string): boolean {
    return tokenId === this.caller.tokenId || tokenId === this.streamTokenId;
  }

  /** What belongs to one request never goes on a stream that a narrower token opened. */
  sendOnStream(text: string, scope: Scope): boolean {
    return this.scope.covers(scope) && (this.stream?.send(text) ?? false);
  }

  listChanged(kind: ChangeKind): void {
    if (this.revision === undefined) return;
    if (this.stream?.send(notificationText(LIST_CHANGE_NOTICES[kind]))) this.unsentNotices.delete(kind);
    else this.unsentNotices.add(kind);
  }

  /** Resolves to the response's text, if the message gets one. `channel` carries what comes before that. */
  receive(
    message: RpcMessage,
    scope: Scope,
    channel?: Channel,
  ): Promise<string | undefined> | string | undefined {
    switch (message.kind) {
      case 'request':
        return this.answer(message, scope, channel);
      case 'invalid':
        return responseText(
          message.id,
          failure(ErrorCode.invalidRequest, `Invalid request: ${message.problem}.`),
        );
      case 'response':
        this.questions.answered(message, scope);
        return undefined;
      case 'notification':
        return this.note(message, scope);
    }
  }

  /** The lists may have changed since its client last heard. */
  resume({ revision, facets, client, logLevel }: SessionTerms): void {
    this.revision = revision;
    this.caller = { ...this.caller, facets, client, logLevel };
    for (const kind of CHANGE_KINDS) this.listChanged(kind);
  }

  tieToThisProcess(): void {
    if (this.isPortable && this.revision !== undefined) this.endpoints.sessionStore.save(this.id, undefined);
    this.isPortable = false;
  }

  close(): void {
    this.tieToThisProcess();
    this.suspend();
  }

  suspend(): void {
    this.onClosed();
    for (const request of this.requests.values()) request.abort();
    this.questions.abandonAll();
    this.watches.endAll();
    this.stream?.end();
    for (const server of this.scope.installed.registry.all()) {
      if (server.spec.instances === 'per-session') void server.runningInstance(this.caller)?.stop();
    }
  }

  /** A dropped response is no cancellation in this era: the call goes on, and its outcome is recorded. */
  private async answer(request: RpcRequest, scope: Scope, channel?: Channel): Promise<string | undefined> {
    const { id, method, params } = request;
    const key = writeJson(id);
    const exchange = new LegacyExchange(this, scope, request, channel);
    const cancellation = exchange.signal;
    // A client that reuses an id gets both answers, but can cancel only the first.
    const isTracked = !this.requests.has(key) && Boolean(this.requests.set(key, cancellation));
    try {
      const reply = await this.serve(method, params, exchange);
      return cancellation.aborted ? undefined : responseText(id, reply);
    } finally {
      if (isTracked) this.requests.delete(key);
      this.lastUsedAt = performance.now();
    }
  }

  private serve(method: string, params: JsonObject, exchange: Exchange): Reply | Promise<Reply> {
    const { observer } = this.endpoints.methods;
    switch (method) {
      case 'initialize':
        return observer.around(method, params, exchange, () => this.initialize(params, exchange));
      case 'ping':
        return observer.around(method, params, exchange, () => ({ result: {} }));
      case 'logging/setLevel':
        return observer.around(method, params, exchange, () =>
          this.setLogLevel(asString(params.level) ?? ''),
        );
      case 'resources/subscribe':
        this.tieToThisProcess();
        return this.watches.start(params, exchange);
      case 'resources/unsubscribe':
        return observer.around(method, params, exchange, () => this.watches.end(params));
      default:
        return this.endpoints.methods.serve(method, params, exchange);
    }
  }

  private initialize(params: JsonObject, exchange: Exchange): Reply {
    if (this.revision !== undefined)
      return failure(ErrorCode.invalidRequest, 'This session is already initialized.');
    this.revision =
      LEGACY_REVISIONS.find((known) => known === params.protocolVersion) ?? LATEST_LEGACY_REVISION;
    const facets = facetsOf(asObject(params.capabilities) ?? {});
    this.caller = { ...this.caller, facets, client: clientNameOf(params.clientInfo) };
    this.store(this.revision);
    const { serverInfo, description } = this.endpoints.methods.catalogue.greet(exchange);
    return { result: { ...description, protocolVersion: this.revision, serverInfo } };
  }

  private setLogLevel(logLevel: string): Reply {
    if (!LOG_LEVELS.includes(logLevel)) {
      return failure(
        ErrorCode.invalidParams,
        `Invalid params: "level" must be one of ${LOG_LEVELS.join(', ')}.`,
      );
    }
    this.caller = { ...this.caller, logLevel };
    if (this.revision !== undefined) this.store(this.revision);
    return { result: {} };
  }

  private store(revision: string): void {
    const { user, facets, client, logLevel } = this.caller;
    const { base, only } = this.scope;
    const terms = { userId: user.id, base, serverId: only?.id, revision, facets, client, logLevel };
    if (this.isPortable) this.endpoints.sessionStore.save(this.id, terms);
  }

  private async note(notification: RpcNotification, scope: Scope): Promise<undefined> {
    const { method, params } = notification;
    const { methods } = this.endpoints;
    if (method === 'notifications/cancelled') this.requests.get(writeJson(params.requestId ?? null))?.abort();
    else if (method === 'notifications/roots/list_changed')
      methods.rootsChanged(new LegacyExchange(this, scope));
    else await methods.noteUnrelayed(notification, { caller: this.caller, scope });
  }
}
