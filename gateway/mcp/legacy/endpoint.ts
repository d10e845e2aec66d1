import { isArray, type Json } from '../../../core/json/value.js';
import { classify, ErrorCode, type RequestId } from '../../../core/protocol/jsonrpc.js';
import { allowsBatches, LEGACY_REVISIONS } from '../../../core/protocol/revisions.js';
import { quoted } from '../../../core/text/printable.js';
import { Refusal } from '../../calls/refusal.js';
import type { Scope } from '../../calls/scope.js';
import type { Channel } from '../channel.js';
import { reject } from '../reject.js';
import { type Endpoints, headerOf, type Visit } from '../visit.js';
import type { Session } from './session.js';
import { Sessions } from './sessions.js';

export const MAX_BATCH = 100;

/** Streamable HTTP with sessions (2025), and the HTTP+SSE transport that came before it. */
export class LegacyEndpoint {
  readonly sessions: Sessions;

  constructor(private readonly endpoints: Endpoints) {
    this.sessions = new Sessions(endpoints);
  }

  /** Call it before a request is served. Undefined where there is nothing to wait for. */
  revive(visit: Visit): Promise<void> | undefined {
    return this.sessions.revive(headerOf(visit, 'mcp-session-id'), visit);
  }

  async post(body: Json, visit: Visit): Promise<void> {
    const { channel, scope } = visit;
    const single = isArray(body) ? undefined : classify(body);
    const id = single && 'id' in single ? single.id : null;
    if (single?.kind === 'invalid') {
      return reject(channel, 400, ErrorCode.invalidRequest, `Invalid request: ${single.problem}.`, id);
    }
    const opens = single?.kind === 'request' && single.method === 'initialize';
    const session = opens ? this.create(visit) : this.resume(visit, headerOf(visit, 'mcp-session-id'), id);
    if (!session) return;
    if (opens) channel.headers['mcp-session-id'] = session.id;
    if (isArray(body) && !(await this.admits(body, session, visit))) return;

    const answer = await deliver(body, session, scope, channel);
    if (answer === undefined) channel.end();
    else channel.finish(answer);
  }

  /** With no session and no revision, a GET is how a client of the old transport begins. */
  get(visit: Visit): void {
    const id = headerOf(visit, 'mcp-session-id');
    const revision = headerOf(visit, 'mcp-protocol-version');
    if (id === undefined && revision === undefined) return this.openOldStream(visit);
    if (!acceptsStream(visit)) return;
    const session = this.resume(visit, id);
    if (!session) return;
    visit.channel.openStream();
    session.attachStream(visit);
  }

  delete(visit: Visit): void {
    const session = this.resume(visit, headerOf(visit, 'mcp-session-id'));
    session?.close();
    if (session) visit.channel.end(200);
  }

  /** In the old transport the stream is the session. */
  openOldStream(visit: Visit): void {
    const { channel, scope } = visit;
    const session = acceptsStream(visit) ? this.create(visit) : undefined;
    if (!session) return;
    session.tieToThisProcess();
    const { mode } = scope.address;
    channel.send(`${scope.base}/messages?sessionId=${session.id}${mode ? `&mode=${mode}` : ''}`, 'endpoint');
    session.attachStream(visit);
    channel.whenDropped(() => session.close());
  }

  async postToOldStream(body: Json, sessionId: string | undefined, visit: Visit): Promise<void> {
    const session = this.resume(visit, sessionId);
    if (!session || (isArray(body) && !(await this.admits(body, session, visit)))) return;
    visit.channel.end();
    // The answer goes to whoever opened the stream.
    const scope = visit.scope.sharedWith(session.scope);
    const answer = await deliver(body, session, scope);
    if (answer !== undefined) session.sendOnStream(answer, scope);
  }

  stop(): void {
    this.sessions.stop();
  }

  private create(visit: Visit): Session | undefined {
    const session = this.sessions.create(visit);
    if (!session)
      reject(
        visit.channel,
        503,
        ErrorCode.refused,
        'The gateway has too many open sessions. Try again later.',
      );
    return session;
  }

  private resume(
    visit: Visit,
    sessionId: string | undefined,
    id: RequestId | null = null,
  ): Session | undefined {
    const revision = headerOf(visit, 'mcp-protocol-version');
    const fail = (status: number, message: string): undefined => {
      reject(visit.channel, status, ErrorCode.invalidRequest, message, id);
      return undefined;
    };
    if (sessionId === undefined)
      return fail(400, 'This request needs an Mcp-Session-Id; send "initialize" first.');
    if (revision !== undefined && !LEGACY_REVISIONS.includes(revision)) {
      return fail(
        400,
        `Unsupported protocol version ${quoted(revision)}; a session speaks ${LEGACY_REVISIONS.join(', ')}.`,
      );
    }
    return (
      this.sessions.find(sessionId, visit) ??
      fail(404, 'Session not found; send "initialize" to start a new one.')
    );
  }

  /** Turns away a batch that this session may not send, and records the requests in it. */
  private async admits(body: readonly Json[], session: Session, { channel, scope }: Visit): Promise<boolean> {
    const permitted = allowsBatches(session.revision ?? '');
    if (permitted && body.length > 0 && body.length <= MAX_BATCH) return true;
    const problem = permitted
      ? `a batch holds 1 to ${MAX_BATCH} messages`
      : `revision ${session.revision} has no batches`;
    const refusal = new Refusal('invalid-request', `Invalid request: ${problem}.`);
    const requests = body
      .slice(0, MAX_BATCH)
      .map(classify)
      .filter((message) => message.kind === 'request');
    await Promise.all(
      requests.map(({ method, params }) =>
        this.endpoints.methods.relay.refuse(method, params, { caller: session.caller, scope }, refusal),
      ),
    );
    reject(channel, 400, ErrorCode.invalidRequest, refusal.message);
    return false;
  }
}

/** Each message of a batch takes the same road as one that comes alone. */
function deliver(
  body: Json,
  session: Session,
  scope: Scope,
  channel?: Channel,
): ReturnType<Session['receive']> {
  if (!isArray(body)) return session.receive(classify(body), scope, channel);
  const answers = body.map(async (message) => session.receive(classify(message), scope, channel));
  return Promise.all(answers).then(joinAnswers);
}

function joinAnswers(answers: readonly (string | undefined)[]): string | undefined {
  const given = answers.filter((answer) => answer !== undefined);
  return given.length === 0 ? undefined : `[${given.join()}]`;
}

function acceptsStream(visit: Visit): boolean {
  const accepted = headerOf(visit, 'accept')?.includes('text/event-stream') ?? false;
  if (!accepted)
    reject(
      visit.channel,
      406,
      ErrorCode.invalidRequest,
      'This is an MCP endpoint; a GET must accept text/event-stream.',
    );
  return accepted;
}
