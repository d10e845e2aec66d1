import {
  type Attributes,
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';
import { core } from '@opentelemetry/sdk-node';
import { asString, type JsonObject } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { RefusalReason } from '../../core/model/refusals.js';
import type { Reply } from '../../core/protocol/jsonrpc.js';
import { metaOf, MODERN_REVISION, withMeta, withoutMeta } from '../../core/protocol/revisions.js';
import { shorten } from '../../core/text/printable.js';
import type { Connection } from '../../core/upstream/connection.js';
import type { Asker } from '../calls/exchange.js';
import type { Routed, Unrouted } from '../calls/route.js';
import { knownMethod, listedName, operationLabels } from './conventions.js';
import { decisionFor } from './observer.js';

const MAX_ID_LENGTH = 64;
/** Baggage is whatever the client's application put there, and a server is a third party. */
const CLIENT_CONTEXT = ['traceparent', 'tracestate', 'baggage'];
/** MCP names these keys of `_meta`, so OTEL_PROPAGATORS has no say. */
const W3C = new core.W3CTraceContextPropagator();

/** Spans by the MCP conventions. They hold no arguments, results, error text, URIs or user names. */
export class Tracing {
  constructor(private readonly tracer: Tracer) {}

  /** The parent comes from `_meta`, with the HTTP request's own context as a link. Failing that, it is the latter. */
  received(method: string, params: JsonObject, { caller, requestId, revision, headers }: Asker): RequestSpan {
    const [inMeta, inHeaders] = [contextIn(metaOf(params)), contextIn(headers ?? {})];
    const [parent, surrounding] = [trace.getSpanContext(inMeta), trace.getSpanContext(inHeaders)];
    const name = knownMethod(method);
    const attributes = {
      'mcp.method.name': name,
      'jsonrpc.request.id':
        requestId === undefined
          ? undefined
          : shorten(asString(requestId) ?? writeJson(requestId), MAX_ID_LENGTH),
      'mcp.protocol.version': caller.era === 'modern' ? MODERN_REVISION : revision,
      'mcp.session.id': caller.sessionId,
      'network.transport': 'tcp',
      'network.protocol.name': 'http',
    };
    const links =
      parent && surrounding && parent.spanId !== surrounding.spanId ? [{ context: surrounding }] : [];
    const options = { kind: SpanKind.SERVER, attributes, links };
    return new RequestSpan(
      this.tracer,
      name,
      this.tracer.startSpan(name, options, parent ? inMeta : inHeaders),
    );
  }
}

/** The SERVER span of one request, and the CLIENT span below it while a server has that request. */
export class RequestSpan {
  private sending: Span | undefined;

  constructor(
    private readonly tracer: Tracer,
    private readonly method: string,
    private readonly span: Span,
  ) {}

  get traceId(): string {
    return this.span.spanContext().traceId;
  }

  /** Returns the request with the new span's context in place of the client's. */
  startSending(routed: Routed, { era, hello }: Connection): Routed {
    const attributes = {
      ...networkOf(routed.server.spec.url),
      'mcp.protocol.version': era === 'modern' ? MODERN_REVISION : asString(hello.protocolVersion),
    };
    const parent = trace.setSpan(ROOT_CONTEXT, this.span);
    this.sending = this.tracer.startSpan(this.method, { kind: SpanKind.CLIENT, attributes }, parent);
    const carrier: Record<string, string> = {};
    W3C.inject(trace.setSpan(ROOT_CONTEXT, this.sending), carrier, defaultTextMapSetter);
    return { ...routed, params: withMeta(withoutMeta(routed.params, CLIENT_CONTEXT), carrier) };
  }

  endSending(routed: Routed, errorType: string, reply: Reply | undefined): void {
    if (this.sending) this.close(this.sending, routed, errorType, reply);
  }

  /** `callId` finds the call in the audit trail. */
  decided(callId: string, reason: RefusalReason | undefined): void {
    this.span.setAttributes({
      'gatehouse.call.id': callId,
      'gatehouse.decision': decisionFor(reason),
      'gatehouse.reason': reason,
    });
  }

  end(routed: Routed | Unrouted | undefined, errorType: string, reply: Reply | undefined): void {
    this.close(this.span, routed, errorType, reply);
  }

  private close(
    span: Span,
    routed: Routed | Unrouted | undefined,
    errorType: string,
    reply: Reply | undefined,
  ): void {
    const name = listedName(routed);
    const code = reply?.error?.code.toString();
    const labels = operationLabels(this.method, routed?.server?.name ?? '', code ?? errorType, name);
    for (const [key, value] of Object.entries(labels)) if (value !== '') span.setAttribute(key, value);
    if (code !== undefined) span.setAttribute('rpc.response.status_code', code);
    if (errorType !== '') span.setStatus({ code: SpanStatusCode.ERROR });
    span.updateName(`${this.method} ${name}`.trimEnd()).end();
  }
}

function contextIn({ traceparent, tracestate }: Readonly<Record<string, unknown>>): Context {
  if (typeof traceparent !== 'string') return ROOT_CONTEXT;
  const carrier = { traceparent, tracestate: typeof tracestate === 'string' ? tracestate : undefined };
  return W3C.extract(ROOT_CONTEXT, carrier, defaultTextMapGetter);
}

/** Of a URL only the host, since its path and query may hold a key. */
function networkOf(url: string | undefined): Attributes {
  if (url === undefined) return { 'network.transport': 'pipe' };
  const http = { 'network.transport': 'tcp', 'network.protocol.name': 'http' };
  if (!URL.canParse(url)) return http;
  const { hostname, port, protocol } = new URL(url);
  return {
    ...http,
    'server.address': hostname,
    'server.port': Number(port || (protocol === 'https:' ? 443 : 80)),
  };
}
