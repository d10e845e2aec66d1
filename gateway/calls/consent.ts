import type { Json } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import { printable, quoted } from '../../core/text/printable.js';
import type { Verdict } from '../policy/decide.js';
import type { Facts } from '../policy/facts.js';
import type { Exchange } from './exchange.js';
import { nameRules, Refusal, ruleIds } from './refusal.js';
import type { Trail } from './trail.js';

const MAX_SHOWN_LENGTH = 4000;
const QUESTION_KEY = 'gatehouse_confirmation';

export interface ConsentRequest {
  readonly facts: Facts;
  readonly args: Json | undefined;
  readonly verdict: Verdict;
}

/** Asks the caller. The answer belongs to this one call, so there is nothing to replay. Undefined means yes. */
export async function obtainConsent(
  request: ConsentRequest,
  exchange: Exchange,
  trail: Trail,
): Promise<Refusal | undefined> {
  const rules = ruleIds(request.verdict);
  if (!exchange.caller.facets.includes('form')) {
    const message = `Gatehouse refused this request: ${nameRules(request.verdict)} asks for a person's confirmation, and this client cannot ask for one. Use a client that supports elicitation.`;
    return new Refusal('cannot-confirm', message, { rules });
  }

  await trail.pending(rules);
  const params = {
    mode: 'form',
    message: promptFor(request),
    requestedSchema: { type: 'object', properties: {} },
  };
  const question = { method: 'elicitation/create', params };
  const answer = (await exchange.ask(new Map([[QUESTION_KEY, question]]), exchange.signal)).get(QUESTION_KEY);
  exchange.signal.throwIfAborted();
  if (answer?.result?.action === 'accept') return undefined;
  const cause = answer?.result?.action === 'decline' ? 'the user declined it' : 'it was not confirmed';
  return new Refusal(
    'declined',
    `Gatehouse did not send this request: ${cause}. Do not try it again unless asked to.`,
    { rules },
  );
}

function promptFor({ facts, args, verdict }: ConsentRequest): string {
  const target = facts.tool ?? facts.prompt ?? facts.resource;
  const action = facts.tool ? 'the tool' : facts.method;
  const text = printable(writeJson(args ?? {}));
  const hidden = text.length - MAX_SHOWN_LENGTH;
  return [
    `Gatehouse: allow ${action}${target === undefined ? '' : ` ${quoted(target)}`} on the server "${facts.server}"?`,
    `Arguments: ${hidden > 0 ? `${text.slice(0, MAX_SHOWN_LENGTH)}… (${hidden} more characters are not shown)` : text}`,
    `You are asked because of ${nameRules(verdict)}.`,
  ].join('\n');
}
