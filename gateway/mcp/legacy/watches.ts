import { asString, type JsonObject } from '../../../core/json/value.js';
import type { Reply } from '../../../core/protocol/jsonrpc.js';
import type { Exchange, Watch } from '../../calls/exchange.js';
import type { Methods } from '../../calls/methods.js';
import { Refusal } from '../../calls/refusal.js';
import { MAX_SUBSCRIPTIONS } from '../visit.js';

/** One session's resource subscriptions, by the URI that the client gave. */
export class Watches {
  private readonly byUri = new Map<string, AbortController>();

  constructor(
    private readonly methods: Methods,
    private readonly deliver: Watch['deliver'],
  ) {}

  async start(params: JsonObject, exchange: Exchange): Promise<Reply> {
    const uri = asString(params.uri) ?? '';
    const earlier = this.byUri.get(uri);
    if (!earlier && this.byUri.size >= MAX_SUBSCRIPTIONS) {
      const refusal = new Refusal(
        'overloaded',
        `A session can subscribe to at most ${MAX_SUBSCRIPTIONS} resources.`,
      );
      return this.methods.relay.refuse('resources/subscribe', params, exchange, refusal);
    }
    const watch = new AbortController();
    this.byUri.set(uri, watch);
    const reply = await this.methods.subscribe(params, exchange, {
      signal: watch.signal,
      deliver: this.deliver,
    });
    earlier?.abort();
    if (reply.error && this.byUri.get(uri) === watch) this.end(params);
    return reply;
  }

  end(params: JsonObject): Reply {
    const uri = asString(params.uri) ?? '';
    this.byUri.get(uri)?.abort();
    this.byUri.delete(uri);
    return { result: {} };
  }

  endAll(): void {
    for (const uri of this.byUri.keys()) this.end({ uri });
  }
}
