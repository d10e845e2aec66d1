import { asString, type JsonObject } from '../../core/json/value.js';
import type { PolicedMethod } from '../../core/model/policy.js';
import { ErrorCode, type Reply, type RpcNotification } from '../../core/protocol/jsonrpc.js';
import { quoted } from '../../core/text/printable.js';
import type { Watcher } from '../../core/upstream/subscriptions.js';
import { LIST_KINDS, LISTS } from '../../core/upstream/lists.js';
import { exposedUri } from '../servers/exposed-names.js';
import type { Observer } from '../telemetry/observer.js';
import { SEARCH_TOOL } from '../toolsets/compact/definitions.js';
import { ToolSearch } from '../toolsets/compact/search.js';
import { Catalogue } from './catalogue.js';
import { contextFor } from './context.js';
import type { Asker, Exchange, Watch } from './exchange.js';
import { factsOf } from './facts.js';
import type { Gate } from './gate.js';
import type { InFlight } from './in-flight.js';
import { QuestionRelay } from './questions.js';
import { Refusal } from './refusal.js';
import { Relay } from './relay.js';

const RELAYED: readonly PolicedMethod[] = ['prompts/get', 'resources/read', 'completion/complete'];

type Handler = (params: JsonObject, exchange: Exchange) => Promise<Reply>;

/** The requests that both eras share. One that is missing from the table is refused and recorded. */
export class Methods {
  readonly catalogue: Catalogue;
  readonly relay: Relay;
  readonly observer: Observer;
  private readonly handlers = new Map<string, Handler>();

  constructor(
    private readonly gate: Gate,
    inFlight: InFlight,
  ) {
    this.catalogue = new Catalogue(gate);
    this.relay = new Relay(gate, inFlight);
    this.observer = gate.observer;
    const search = new ToolSearch(this.catalogue);
    this.handlers.set('tools/call', (params, exchange) =>
      params.name === SEARCH_TOOL && exchange.scope.isCompact
        ? this.observer.around('tools/call', params, exchange, () => search.serve(params, exchange))
        : this.relay.serve('tools/call', params, exchange),
    );
    for (const method of RELAYED)
      this.handlers.set(method, (params, exchange) => this.relay.serve(method, params, exchange));
    for (const kind of LIST_KINDS) {
      const { method } = LISTS[kind];
      this.handlers.set(method, (params, exchange) =>
        this.observer.around(method, params, exchange, () => this.catalogue.list(kind, params, exchange)),
      );
    }
  }

  /** Never rejects. */
  async serve(method: string, params: JsonObject, exchange: Exchange): Promise<Reply> {
    const handler = this.handlers.get(method);
    if (!handler) {
      const unknown = new Refusal('unknown-method', `Method not found: ${quoted(method)}`, {
        code: ErrorCode.methodNotFound,
      });
      return this.relay.refuse(method, params, exchange, unknown);
    }
    try {
      return await handler(params, exchange);
    } catch (error) {
      this.gate.reportFault(error);
      return new Refusal('fault', 'Gatehouse met an internal fault.', { code: ErrorCode.internal }).replyTo(
        method,
      );
    }
  }

  /** Updates name the resource the way the client asked for it, and stop if policy or the toolset no longer allows it. */
  subscribe(params: JsonObject, exchange: Exchange, watch: Watch): Promise<Reply> {
    return this.relay.serve(
      'resources/subscribe',
      params,
      exchange,
      async ({ routed, connection }, instance) => {
        const { server, resource: uri = '' } = routed;
        const watcher: Watcher = (update) => {
          const resource = asString(update.uri) ?? uri;
          if (!exchange.scope.offers(server)) return;
          if (!this.gate.permits(factsOf(exchange.caller.user, { ...routed, resource }))) return;
          const named = params.uri === uri ? resource : exposedUri(server.name, resource);
          watch.deliver({ ...update, uri: named }, server);
        };
        const reply = await instance.watch(connection, uri, watcher);
        if (watch.signal.aborted) instance.unwatch(uri, watcher);
        else watch.signal.addEventListener('abort', () => instance.unwatch(uri, watcher));
        return reply;
      },
    );
  }

  /** A call that is dressed as a notification is not sent, but it is recorded. */
  async noteUnrelayed({ method, params }: RpcNotification, asker: Asker): Promise<void> {
    if (method.startsWith('notifications/')) return;
    await this.relay.refuse(method, params, asker, new Refusal('invalid-request', 'A request needs an id.'));
  }

  /** Tells the caller's own running instances. Their next question about roots then goes to this caller. */
  rootsChanged(exchange: Exchange): void {
    for (const server of exchange.scope.servers()) {
      const questions = new QuestionRelay(this.gate, server, exchange);
      server.runningInstance(exchange.caller)?.rootsChanged(contextFor(exchange, questions, 'roots'));
    }
  }
}
