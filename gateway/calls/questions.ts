import type { Signal } from '../../core/async/cancellation.js';
import { asString, type JsonObject } from '../../core/json/value.js';
import type { PolicedMethod } from '../../core/model/policy.js';
import { capabilitiesFor, facetNeededFor, type Question } from '../../core/protocol/capabilities.js';
import { ErrorCode, failure, type Reply } from '../../core/protocol/jsonrpc.js';
import { withMeta } from '../../core/protocol/revisions.js';
import { questionFor } from '../../core/protocol/translate.js';
import { quoted } from '../../core/text/printable.js';
import type { Answers, Questions } from '../../core/upstream/connection.js';
import { argumentsOf } from '../policy/arguments.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { Exchange } from './exchange.js';
import { factsOf } from './facts.js';
import type { Gate } from './gate.js';
import { Refusal } from './refusal.js';
import { Trail } from './trail.js';

const SERVER_LABEL_KEY = 'gatehouse/server';
const UNRECORDED = failure(ErrorCode.internal, 'The gateway could not record this request.');

/** Puts one server's questions to one caller. Each passes policy and is recorded, just as a call is. */
export class QuestionRelay {
  constructor(
    private readonly gate: Gate,
    private readonly server: ManagedServer,
    private readonly exchange: Exchange,
  ) {}

  async ask(questions: Questions, signal: Signal): Promise<Answers> {
    const answers = new Map<string, Reply>();
    const cleared = new Map<string, Question>();
    const trails = new Map<string, Trail>();
    for (const [key, question] of questions) {
      const clearance = await this.clear(question);
      if (!(clearance instanceof Trail)) answers.set(key, clearance);
      else {
        trails.set(key, clearance);
        cleared.set(key, questionFor(this.exchange.caller.era, this.labelled(question)));
      }
    }
    for (const [key, answer] of cleared.size > 0 ? await this.exchange.ask(cleared, signal) : []) {
      const outcome = answer.result ? 'ok' : signal.aborted ? 'cancelled' : 'error';
      const recorded = trails.get(key)?.finished(outcome, answer.result ?? answer.error);
      answers.set(key, (await recorded?.then(() => answer).catch(() => undefined)) ?? UNRECORDED);
    }
    return answers;
  }

  /** For pages that a server names in an error. Undefined if they may be shown, else what to answer instead. */
  async screen(questions: readonly Question[]): Promise<Reply | undefined> {
    for (const question of questions) {
      const clearance = await this.clear(question);
      if (!(clearance instanceof Trail)) return clearance;
      await clearance.finished('ok');
    }
    return undefined;
  }

  /** A committed trail if the question may go to the client, else the answer that the server gets instead. */
  private async clear(question: Question): Promise<Trail | Reply> {
    const { method, params } = question;
    const trail = new Trail(this.gate.calls, this.exchange.caller, {
      method,
      server: this.server,
      target: method === 'elicitation/create' ? facetNeededFor(question) : undefined,
      arguments: params,
    });
    try {
      const refusal = await this.judge(question, trail);
      if (!refusal) return trail;
      this.gate.observer.decided(trail.subject, refusal.reason);
      await trail.denied(refusal);
      return refusal.replyTo(method);
    } catch (error) {
      this.gate.reportFault(error);
      return UNRECORDED;
    }
  }

  private async judge(question: Question, trail: Trail): Promise<Refusal | undefined> {
    const { caller } = this.exchange;
    const facet = facetNeededFor(question);
    if (facet === undefined) {
      return new Refusal('unknown-method', `Method not found: ${quoted(question.method)}`, {
        code: ErrorCode.methodNotFound,
      });
    }
    if (!caller.facets.includes(facet)) {
      const data = { requiredCapabilities: capabilitiesFor([facet]) };
      const details =
        caller.era === 'modern'
          ? { code: ErrorCode.missingCapability, data }
          : { code: ErrorCode.methodNotFound };
      return new Refusal(
        'missing-capability',
        `The client does not support this ${question.method} request.`,
        details,
      );
    }
    const elicitation = facet === 'form' || facet === 'url' ? facet : undefined;
    const request = { server: this.server, method: question.method as PolicedMethod, elicitation };
    const args = argumentsOf(question.params);
    const passage = {
      facts: () => factsOf(caller.user, request, args),
      args: question.params,
      tokenId: caller.tokenId,
      trail,
    };
    const verdict = this.gate.judge(passage);
    if (verdict instanceof Refusal) return verdict;

    // An elicitation is itself put to the person, who can decline it.
    const confirmsItself = verdict.effect === 'confirm' && elicitation !== undefined;
    const withinCall = { caller, signal: this.exchange.signal, ask: this.exchange.ask.bind(this.exchange) };
    const consent = confirmsItself ? undefined : await this.gate.consent(passage, verdict, withinCall);
    return consent instanceof Refusal ? consent : this.gate.commit(passage, verdict, consent);
  }

  /** The client sees only the gateway, so without a label any server could speak in its name or another's. */
  private labelled({ method, params }: Question): Question {
    const message = method === 'elicitation/create' ? asString(params.message) : undefined;
    const shown: JsonObject =
      message === undefined ? params : { ...params, message: `[${this.server.name}] ${message}` };
    return { method, params: withMeta(shown, { [SERVER_LABEL_KEY]: this.server.name }) };
  }
}
