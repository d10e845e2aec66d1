import { asObject, asString, type Json } from '../../../core/json/value.js';
import { classify, ErrorCode, type RpcRequest } from '../../../core/protocol/jsonrpc.js';
import { MODERN_REVISION } from '../../../core/protocol/revisions.js';
import { CONSENT_STATE_PREFIX } from '../../calls/consent.js';
import { InFlight } from '../../calls/in-flight.js';
import { INVALID_STATE } from '../../calls/refusal.js';
import { reject } from '../reject.js';
import type { Endpoints, Visit } from '../visit.js';
import { ModernCall } from './call.js';
import { callerOf, checkEnvelope } from './envelope.js';
import { listen } from './listen.js';
import { bindingOf, PausedCalls } from './paused-calls.js';
import { Round } from './round.js';

const MAY_ASK_FOR_INPUT = new Set(['tools/call', 'prompts/get', 'resources/read']);

/** Streamable HTTP with no sessions (2026). */
export class ModernEndpoint {
  private readonly paused: PausedCalls<ModernCall>;
  private readonly listening: InFlight;

  constructor(private readonly endpoints: Endpoints) {
    this.paused = new PausedCalls(endpoints);
    this.listening = new InFlight(endpoints.limits.callsPerUser);
  }

  async post(body: Json, visit: Visit): Promise<void> {
    const message = classify(body);
    if (message.kind === 'request') return this.serve(message, visit);
    // The only notification of this era is a cancellation, which the dropped stream has already made.
    if (message.kind === 'notification') {
      const asker = { caller: callerOf(message.params, visit), scope: visit.scope };
      await this.endpoints.methods.noteUnrelayed(message, asker);
      return visit.channel.end();
    }
    const problem =
      message.kind === 'invalid' ? message.problem : 'this revision has no responses from clients';
    reject(visit.channel, 400, ErrorCode.invalidRequest, `Invalid request: ${problem}.`, message.id);
  }

  stop(): void {
    this.paused.cancelAll();
  }

  private async serve(request: RpcRequest, visit: Visit): Promise<void> {
    const { methods } = this.endpoints;
    const { method, params } = request;
    const asker = {
      caller: callerOf(params, visit),
      scope: visit.scope,
      requestId: request.id,
      headers: visit.headers,
    };
    const round = new Round(request, visit.channel, methods.catalogue.serverInfo(asker));

    const flawed = checkEnvelope(request, asker.caller, visit);
    if (flawed) return round.finish(await methods.relay.refuse(method, params, asker, flawed), 400);
    if (method === 'subscriptions/listen') {
      const { id } = asker.caller.user;
      const crowded = this.listening.enter(id);
      if (crowded) return round.finish(await methods.relay.refuse(method, params, asker, crowded));
      visit.channel.whenClosed(() => this.listening.leave(id));
      return listen(params, asker, round, this.endpoints);
    }
    if (method === 'server/discover') {
      const { description } = methods.catalogue.greet(asker);
      const result = { ...description, supportedVersions: [MODERN_REVISION] };
      return round.finish(await methods.observer.around(method, params, asker, () => ({ result })));
    }

    const mayAsk = MAY_ASK_FOR_INPUT.has(method);
    const state =
      mayAsk && params.requestState !== undefined ? (asString(params.requestState) ?? '') : undefined;
    const returned =
      state === undefined ? undefined : { state, answers: asObject(params.inputResponses) ?? {} };
    if (returned && !returned.state.startsWith(CONSENT_STATE_PREFIX)) {
      const call = this.paused.resume(returned.state, bindingOf(method, params, visit));
      if (call) return call.resume(round, returned.answers);
      return round.finish(await methods.relay.refuse(method, params, asker, INVALID_STATE));
    }
    const pause = (call: ModernCall): string =>
      this.paused.pause(call, asker.caller.user.id, bindingOf(method, params, visit));
    const call = new ModernCall(asker.caller, asker.scope, round, mayAsk ? pause : undefined, returned);
    call.finish(await methods.serve(method, params, call));
  }
}
