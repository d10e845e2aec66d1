import { asString, type JsonObject } from '../../core/json/value.js';
import type { PolicedMethod } from '../../core/model/policy.js';
import { ErrorCode, type Reply } from '../../core/protocol/jsonrpc.js';
import { metaOf } from '../../core/protocol/revisions.js';
import { DEFINITION_KINDS } from '../../core/upstream/connection.js';
import type { Instance } from '../../core/upstream/instance.js';
import { argumentsOf } from '../policy/arguments.js';
import type { RequestSpan } from '../telemetry/tracing.js';
import { unwrap, type Unwrapped } from '../toolsets/compact/unwrap.js';
import { checkArguments, checkEntrance, checkPinned, checkUnchanged } from './checks.js';
import { contextFor } from './context.js';
import type { Asker, Exchange } from './exchange.js';
import { factsOf } from './facts.js';
import { explainFault, InterruptedError } from './faults.js';
import type { Gate } from './gate.js';
import type { InFlight } from './in-flight.js';
import { QuestionRelay } from './questions.js';
import { failedCall, Refusal } from './refusal.js';
import { notReady, route, type Routed, serverNamedBy, type Unrouted } from './route.js';
import { type Cleared, send } from './send.js';
import { Trail, type TrailSubject, UnrecordedError } from './trail.js';

/** What is done with a cleared request. All but a subscription are simply sent. */
export type Action = (cleared: Cleared, instance: Instance) => Promise<Reply>;

/** The path of every request that reaches a server. */
export class Relay {
  constructor(
    private readonly gate: Gate,
    private readonly inFlight: InFlight,
  ) {}

  /** Never rejects: a fault denies. */
  async serve(
    method: PolicedMethod,
    given: JsonObject,
    exchange: Exchange,
    action: Action = send,
  ): Promise<Reply> {
    const startedAt = performance.now();
    const span = this.gate.observer.tracing?.received(method, given, exchange);
    const { params, readsOnly, refusal } = realRequest(method, given, exchange);
    const crowded = this.inFlight.enter(exchange.caller.user.id);
    try {
      if (!crowded) await serverNamedBy(params, exchange)?.whenSettled();
      const found = route(method, params, exchange);
      const routed = readsOnly ? { ...found, readsOnly } : found;
      const trail = new Trail(this.gate.calls, exchange.caller, subjectOf(method, params, routed, span));
      const result =
        crowded ??
        refusal ??
        ('refusal' in routed ? routed.refusal : await this.attempt(routed, exchange, trail, action, span));
      const reply = result instanceof Refusal ? await this.answerRefused(method, result, trail) : result;
      span?.decided(trail.subject.id, result instanceof Refusal ? result.reason : undefined);
      this.gate.observer.answered(method, routed, reply, startedAt, span);
      return reply;
    } finally {
      if (!crowded) this.inFlight.leave(exchange.caller.user.id);
    }
  }

  /** Records a request that is turned away before it has a route. */
  async refuse(method: string, given: JsonObject, exchange: Asker, refusal: Refusal): Promise<Reply> {
    const startedAt = performance.now();
    const span = this.gate.observer.tracing?.received(method, given, exchange);
    const { params } = realRequest(method, given, exchange);
    const routed =
      method === 'tools/call' ? route(method, params, exchange) : { refusal, server: exchange.scope.only };
    const trail = new Trail(this.gate.calls, exchange.caller, subjectOf(method, params, routed, span));
    const reply = await this.answerRefused(method, refusal, trail);
    span?.decided(trail.subject.id, refusal.reason);
    this.gate.observer.answered(method, routed, reply, startedAt, span);
    return reply;
  }

  /** The stages, in order. Nothing is sent before the decision is committed, and nothing is sent twice. */
  private async pass(
    routed: Routed,
    exchange: Exchange,
    trail: Trail,
    action: Action,
    span: RequestSpan | undefined,
  ): Promise<Reply | Refusal> {
    const { server, params } = routed;
    if (!server.provisioner.launcher) return notReady(server);
    const held = checkPinned(routed);
    if (held) return held;

    // Policy goes before the schema, so that a tool which is hidden does not give its schema away.
    const args = argumentsOf(params.arguments);
    const passage = {
      facts: () => factsOf(exchange.caller.user, routed, args),
      args: params.arguments,
      tokenId: exchange.caller.tokenId,
      trail,
    };
    const verdict = this.gate.judge(passage);
    if (verdict instanceof Refusal) return verdict;
    const invalid = checkEntrance(routed, exchange.scope) ?? checkArguments(routed);
    if (invalid) return invalid;

    // Nobody is asked to confirm a call that has no account to run with.
    await server.access.prepare(exchange.caller.user.id);
    const consent = await this.gate.consent(passage, verdict, exchange);
    if (consent instanceof Refusal) return consent;

    const questions = new QuestionRelay(this.gate, server, exchange);
    const context = contextFor(exchange, questions, (routed.tool ?? routed.prompt)?.name ?? routed.method);
    const instance = server.instanceFor(exchange.caller);
    return instance.use(context, async ({ connection, listing }) => {
      // The token may have run out while a person made up their mind.
      await server.access.prepare(exchange.caller.user.id);
      exchange.signal.throwIfAborted();
      const refusal =
        checkUnchanged(routed, listing) ??
        checkEntrance(routed, exchange.scope) ??
        (await this.gate.commit(passage, verdict, consent));
      if (refusal) return refusal;

      const beforeContinuing = async (): Promise<void> => {
        await instance.live?.pending(DEFINITION_KINDS);
        const changed =
          checkUnchanged(routed, instance.live?.current ?? listing) ?? checkEntrance(routed, exchange.scope);
        if (changed || !this.gate.permits(passage.facts())) throw new InterruptedError();
        await trail.continued();
      };
      const sentAt = performance.now();
      const traced = span?.startSending(routed, connection) ?? routed;
      let reply: Reply;
      try {
        reply = await action(
          { routed: traced, connection, exchange, context, questions, beforeContinuing },
          instance,
        );
      } catch (error) {
        this.gate.observer.unheard(routed, error, exchange.signal, sentAt, span);
        throw error;
      }
      this.gate.observer.heard(routed, reply, sentAt, span);
      await trail.finished(
        reply.error || reply.result.isError === true ? 'error' : 'ok',
        reply.result ?? reply.error,
      );
      return reply;
    });
  }

  /** Turns a fault into a refusal if nothing was sent, and otherwise into an outcome. */
  private async attempt(
    routed: Routed,
    exchange: Exchange,
    trail: Trail,
    action: Action,
    span: RequestSpan | undefined,
  ): Promise<Reply | Refusal> {
    try {
      return await this.pass(routed, exchange, trail, action, span);
    } catch (error) {
      const fault = explainFault(error, routed.server.name, exchange.signal);
      if (fault.reason === 'fault') this.gate.reportFault(error);
      if (!trail.mayHaveRun) return new Refusal(fault.reason, `${fault.cause} The request was not sent.`);
      if (!(error instanceof UnrecordedError))
        await trail.finished(fault.outcome).catch((second) => this.gate.reportFault(second));
      return failedCall(routed.method, `${fault.cause} ${fault.advice}`, ErrorCode.internal);
    }
  }

  private async answerRefused(method: string, refusal: Refusal, trail: Trail): Promise<Reply> {
    this.gate.observer.decided(trail.subject, refusal.reason);
    await trail.denied(refusal).catch((error: unknown) => this.gate.reportFault(error));
    return refusal.replyTo(method);
  }
}

/** From here on, a call that was made in compact mode is like any other, under its real tool's name. */
function realRequest(method: string, params: JsonObject, { scope }: Asker): Unwrapped {
  return method === 'tools/call' && scope.isCompact ? unwrap(params) : { params };
}

function subjectOf(
  method: string,
  params: JsonObject,
  routed: Routed | Unrouted,
  span: RequestSpan | undefined,
): TrailSubject {
  const isTool = method === 'tools/call';
  const definition = 'refusal' in routed ? undefined : (routed.tool ?? routed.prompt);
  const name = 'refusal' in routed ? routed.name : (definition?.name ?? routed.resource);
  return {
    method,
    server: routed.server,
    tool: isTool ? name : undefined,
    target: isTool ? undefined : name,
    fingerprint: definition?.fingerprint,
    arguments: params.arguments ?? params.argument,
    traceId:
      span?.traceId ?? /^[\da-f]{2}-([\da-f]{32})-/.exec(asString(metaOf(params).traceparent) ?? '')?.[1],
  };
}
