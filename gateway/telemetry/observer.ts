import type { Signal } from '../../core/async/cancellation.js';
import type { JsonObject } from '../../core/json/value.js';
import type { RefusalReason } from '../../core/model/refusals.js';
import type { Reply } from '../../core/protocol/jsonrpc.js';
import { Counter, Histogram, MCP_BUCKETS } from '../../core/telemetry/instruments.js';
import type { CallSubject } from '../audit/call-log.js';
import type { Asker } from '../calls/exchange.js';
import type { Routed, Unrouted } from '../calls/route.js';
import {
  errorTypeOf,
  faultTypeOf,
  knownMethod,
  listedName,
  operationLabels,
  SERVER_LABEL,
} from './conventions.js';
import type { RequestSpan, Tracing } from './tracing.js';

/** Counts and times requests, which allocates nothing. It makes spans too, once it has been given `tracing`. */
export class Observer {
  tracing: Tracing | undefined;
  readonly served = new Histogram(MCP_BUCKETS, operationLabels);
  readonly sent = new Histogram(MCP_BUCKETS, operationLabels);
  readonly decisions = new Counter((method, server, reason, decision) => ({
    'mcp.method.name': method,
    [SERVER_LABEL]: server,
    decision,
    reason,
  }));

  /** With no reason, the request was allowed. */
  decided({ method, server = '' }: CallSubject, reason?: RefusalReason): void {
    this.decisions.add(knownMethod(method), server, reason ?? '', decisionFor(reason));
  }

  /** A client has its answer. */
  answered(
    method: string,
    routed: Routed | Unrouted | undefined,
    reply: Reply | undefined,
    startedAt: number,
    span: RequestSpan | undefined,
  ): void {
    const errorType = reply ? errorTypeOf(reply) : 'fault';
    this.served.since(
      startedAt,
      knownMethod(method),
      routed?.server?.name ?? '',
      errorType,
      listedName(routed),
    );
    span?.end(routed, errorType, reply);
  }

  /** A server has answered. */
  heard(routed: Routed, reply: Reply, sentAt: number, span: RequestSpan | undefined): void {
    this.endSending(routed, errorTypeOf(reply), sentAt, span, reply);
  }

  unheard(
    routed: Routed,
    error: unknown,
    signal: Signal,
    sentAt: number,
    span: RequestSpan | undefined,
  ): void {
    this.endSending(routed, faultTypeOf(error, signal), sentAt, span);
  }

  /** For a request that the gateway answers by itself. */
  async around(
    method: string,
    params: JsonObject,
    asker: Asker,
    answer: () => Reply | Promise<Reply>,
  ): Promise<Reply> {
    const startedAt = performance.now();
    const span = this.tracing?.received(method, params, asker);
    let reply: Reply | undefined;
    try {
      return (reply = await answer());
    } finally {
      this.answered(method, undefined, reply, startedAt, span);
    }
  }

  private endSending(
    routed: Routed,
    errorType: string,
    sentAt: number,
    span: RequestSpan | undefined,
    reply?: Reply,
  ): void {
    this.sent.since(sentAt, routed.method, routed.server.name, errorType, listedName(routed));
    span?.endSending(routed, errorType, reply);
  }
}

export function decisionFor(reason: RefusalReason | undefined): 'allowed' | 'denied' | 'pending' {
  if (reason === undefined) return 'allowed';
  return reason === 'waiting' ? 'pending' : 'denied';
}
