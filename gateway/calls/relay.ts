import { type Json, type JsonObject, RawJson } from '../../core/json/value.js';
import type { Outcome } from '../../core/model/api.js';
import { OperatorError } from '../../core/model/errors.js';
import type { PolicedMethod } from '../../core/model/policy.js';
import { ErrorCode, type Reply } from '../../core/protocol/jsonrpc.js';
import { quoted } from '../../core/text/printable.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import type { Instance } from '../../core/upstream/instance.js';
import type { Listing } from '../../core/upstream/listing.js';
import { obtainConsent } from './consent.js';
import { contextFor } from './context.js';
import type { Exchange } from './exchange.js';
import { factsOf } from './facts.js';
import type { Gate } from './gate.js';
import type { InFlight } from './in-flight.js';
import { QuestionRelay } from './questions.js';
import { failedCall, policyRefusal, Refusal, ruleIds } from './refusal.js';
import { malformed, notReady, route, type Routed, serverNamedBy, type Unrouted } from './route.js';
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
    params: JsonObject,
    exchange: Exchange,
    action: Action = send,
  ): Promise<Reply> {
    const crowded = this.inFlight.enter(exchange.caller.user.id);
    try {
      if (!crowded) await serverNamedBy(params, exchange)?.whenSettled();
      const routed = route(method, params, exchange);
      const trail = new Trail(this.gate.calls, exchange.caller, subjectOf(method, params, routed));
      const result =
        crowded ??
        ('refusal' in routed ? routed.refusal : await this.attempt(routed, exchange, trail, action));
      return result instanceof Refusal ? await this.answerRefused(method, result, trail) : result;
    } finally {
      if (!crowded) this.inFlight.leave(exchange.caller.user.id);
    }
  }

  /** Records a request that is turned away before it has a route. */
  refuse(
    method: string,
    params: JsonObject,
    exchange: Pick<Exchange, 'caller' | 'scope'>,
    refusal: Refusal,
  ): Promise<Reply> {
    const routed =
      method === 'tools/call' ? route(method, params, exchange) : { refusal, server: exchange.scope.only };
    return this.answerRefused(
      method,
      refusal,
      new Trail(this.gate.calls, exchange.caller, subjectOf(method, params, routed)),
    );
  }

  /** The stages, in order. Nothing is sent before `trail.allowed` has committed, and nothing is sent twice. */
  private async pass(
    routed: Routed,
    exchange: Exchange,
    trail: Trail,
    action: Action,
  ): Promise<Reply | Refusal> {
    const { server, params } = routed;
    const { caller } = exchange;
    if (!server.provisioner.launcher) return notReady(server);

    const facts = factsOf(caller, routed);
    const verdict = this.gate.decide(facts);
    // Policy goes first, so that a tool which is hidden does not give its schema away.
    if (verdict.effect === 'deny') return policyRefusal(verdict);
    const invalid = checkArguments(routed);
    if (invalid) return invalid;

    const needsConsent = verdict.effect === 'confirm';
    const withheld =
      needsConsent && (await obtainConsent({ facts, args: params.arguments, verdict }, exchange, trail));
    if (withheld) return withheld;

    const questions = new QuestionRelay(this.gate, server, exchange);
    const context = contextFor(exchange, questions, facts.tool ?? facts.prompt ?? routed.method);
    const instance = server.instanceFor(caller);
    return instance.use(context, async ({ connection, listing }) => {
      const changed = checkUnchanged(routed, listing);
      if (changed) return changed;
      exchange.signal.throwIfAborted();

      await trail.allowed(ruleIds(verdict), needsConsent ? caller.user.name : undefined);
      const reply = await action({ routed, connection, exchange, context, questions, trail }, instance);
      await trail.finished(reply.error || reply.result.isError === true ? 'error' : 'ok');
      return reply;
    });
  }

  /** Turns a fault into a refusal if nothing was sent, and otherwise into an outcome. */
  private async attempt(
    routed: Routed,
    exchange: Exchange,
    trail: Trail,
    action: Action,
  ): Promise<Reply | Refusal> {
    try {
      return await this.pass(routed, exchange, trail, action);
    } catch (error) {
      const { outcome, refusal } = this.explain(error, routed, exchange.signal);
      if (!trail.mayHaveRun)
        return new Refusal(refusal.reason, `${refusal.message} The request was not sent.`);
      if (!(error instanceof UnrecordedError))
        await trail.finished(outcome).catch((fault) => this.gate.reportFault(fault));
      const didNotRun = error instanceof UpstreamError && error.fault === 'session-lost';
      const advice = didNotRun ? 'The request did not run, and may be made again.' : MAY_HAVE_RUN;
      return failedCall(routed.method, `${refusal.message} ${advice}`, ErrorCode.internal);
    }
  }

  private explain(
    error: unknown,
    { server }: Routed,
    signal: AbortSignal,
  ): { outcome: Outcome; refusal: Refusal } {
    if (signal.aborted)
      return { outcome: 'cancelled', refusal: new Refusal('cancelled', 'The request was cancelled.') };
    if (error instanceof UpstreamError) {
      const outcome = error.fault === 'closed' || error.fault === 'timeout' ? 'unknown' : 'error';
      return {
        outcome,
        refusal: new Refusal('unavailable', `The server "${server.name}" ${error.message}.`),
      };
    }
    if (error instanceof OperatorError) {
      const message = `The server "${server.name}" could not be started; an admin can see why with "gatehouse server list".`;
      return { outcome: 'error', refusal: new Refusal('unavailable', message) };
    }
    this.gate.reportFault(error);
    const cause =
      error instanceof UnrecordedError ? 'cannot write its audit record' : 'met an internal fault';
    return { outcome: 'unknown', refusal: new Refusal('fault', `Gatehouse ${cause}.`) };
  }

  private async answerRefused(method: string, refusal: Refusal, trail: Trail): Promise<Reply> {
    await trail.denied(refusal).catch((error: unknown) => this.gate.reportFault(error));
    return refusal.replyTo(method);
  }
}

const MAY_HAVE_RUN =
  'The request may have run and was not sent again; check its effect before you repeat it.';

function subjectOf(method: string, params: JsonObject, routed: Routed | Unrouted): TrailSubject {
  const isTool = method === 'tools/call';
  const definition = 'refusal' in routed ? undefined : (routed.tool ?? routed.prompt);
  const name = 'refusal' in routed ? routed.name : (definition?.name ?? routed.resource);
  return {
    method,
    server: routed.server,
    [isTool ? 'tool' : 'target']: name,
    fingerprint: definition?.fingerprint,
    arguments: params.arguments ?? params.argument,
  };
}

function isObjectText(args: Json): boolean {
  return args instanceof RawJson && args.text.startsWith('{');
}

function checkArguments({ server, tool, params }: Routed): Refusal | undefined {
  const given = params.arguments;
  const args = given === undefined || (given instanceof RawJson && given.text === 'null') ? undefined : given;
  if (args !== undefined && !isObjectText(args)) return malformed('"arguments" must be an object');
  const problem = tool && server.spec.validate ? tool.argumentCheck.problemWith(args ?? {}) : undefined;
  if (!tool || problem === undefined) return undefined;
  return new Refusal('invalid-arguments', `Invalid arguments for the tool ${quoted(tool.name)}: ${problem}.`);
}

/** What was judged came from memory. The connection that will run it must define it the same way. */
function checkUnchanged({ server, tool, prompt }: Routed, listing: Listing): Refusal | undefined {
  const judged = tool ?? prompt;
  const { tools, prompts } = server.offerOf(listing);
  if (!judged || (tool ? tools : prompts).find(judged.name)?.fingerprint === judged.fingerprint)
    return undefined;
  const message = `The definition of ${quoted(judged.name)} has just changed, so the request was not sent. List again before you repeat it.`;
  return new Refusal('definition-changed', message);
}
