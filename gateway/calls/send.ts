import { omit } from '../../core/json/value.js';
import { opened } from '../../core/json/write.js';
import { encodeHeaderValue, mirroredValue } from '../../core/protocol/headers.js';
import { ErrorCode, type Reply } from '../../core/protocol/jsonrpc.js';
import { ENVELOPE_KEYS, withoutMeta } from '../../core/protocol/revisions.js';
import { replyForLegacy, replyForModern, requiredVisits } from '../../core/protocol/translate.js';
import type { Call, CallContext, Connection } from '../../core/upstream/connection.js';
import type { Exchange } from './exchange.js';
import { withExposedUris } from './exposed-results.js';
import type { QuestionRelay } from './questions.js';
import { failedCall } from './refusal.js';
import type { Routed } from './route.js';

const MAX_VISIT_ROUNDS = 8;

/**
 * Members that belong to the client's hop alone. Answers reach a server only for questions that it asked
 * and policy passed, and tasks are not offered, since their results would come by an unrecorded road.
 */
const CLIENT_HOP_PARAMS = ['inputResponses', 'requestState', 'task'];
const CLIENT_HOP_META = [...ENVELOPE_KEYS, 'progressToken'];

/** A call that is cleared and committed. */
export interface Cleared {
  readonly routed: Routed;
  readonly connection: Connection;
  readonly exchange: Exchange;
  readonly context: CallContext;
  readonly questions: QuestionRelay;
  /** Checks that the call may still go on, and records that it does. */
  readonly beforeContinuing: () => Promise<void>;
}

/** Sends a call, and returns the server's reply as this client expects it. */
export async function send(cleared: Cleared): Promise<Reply> {
  const { routed, connection, exchange, context, beforeContinuing } = cleared;
  const { server, method, params, tool } = routed;
  const { callSeconds, callCeilingSeconds } = server.spec.timeouts;
  const call: Call = {
    method,
    params: withoutMeta(omit(params, CLIENT_HOP_PARAMS), CLIENT_HOP_META),
    context,
    timeouts: { silenceMs: callSeconds * 1000, ceilingMs: callCeilingSeconds * 1000 },
    mirroredHeaders: connection.era === 'modern' ? mirroredHeadersOf(routed) : undefined,
    beforeContinuing,
  };

  let reply = await connection.call(call);
  if (reply.error) reply = await afterVisits(reply, call, cleared);
  if (reply.error?.code === ErrorCode.refused)
    return failedCall(method, reply.error.message, ErrorCode.refused);
  if (connection.era === 'legacy' && exchange.caller.era === 'modern') reply = replyForModern(reply);
  if (connection.era === 'modern' && exchange.caller.era === 'legacy')
    reply = replyForLegacy(reply, method, tool?.raw);
  return reply.result && !exchange.scope.only
    ? { result: withExposedUris(server.name, reply.result) }
    : reply;
}

/**
 * A legacy server may turn a call down until the person has visited a page. A legacy client gets that
 * error, once policy has passed the page. A modern one is asked, and its answer continues the call.
 */
async function afterVisits(
  first: Reply,
  call: Call,
  { connection, exchange, questions }: Cleared,
): Promise<Reply> {
  let reply = first;
  for (let round = 0, visits = requiredVisits(reply); visits; visits = requiredVisits(reply)) {
    if (exchange.caller.era === 'legacy') return (await questions.screen(visits)) ?? reply;
    const asked = new Map(visits.map((visit, index) => [`visit_${index + 1}`, visit]));
    const answers =
      ++round > MAX_VISIT_ROUNDS ? [] : [...(await questions.ask(asked, exchange.signal)).values()];
    if (answers.length === 0 || !answers.every(({ result }) => result?.action === 'accept')) {
      const notVisited = 'The server needs the user to visit a web page first, and that did not happen.';
      return answers.find(({ error }) => error) ?? failedCall(call.method, notVisited, ErrorCode.refused);
    }
    await call.beforeContinuing();
    reply = await connection.call(call);
  }
  return reply;
}

function mirroredHeadersOf({ tool, params }: Routed): Record<string, string> | undefined {
  if (!tool || tool.mirroredParameters.length === 0) return undefined;
  const args = opened(params.arguments ?? {});
  return Object.fromEntries(
    tool.mirroredParameters.flatMap((parameter) => {
      const value = mirroredValue(parameter, args);
      return value === undefined ? [] : [[parameter.header, encodeHeaderValue(value)]];
    }),
  );
}
