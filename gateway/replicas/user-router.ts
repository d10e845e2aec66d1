import type { FastifyReply, FastifyRequest } from 'fastify';
import { OperatorError } from '../../core/model/errors.js';
import { ErrorCode, failure, responseText } from '../../core/protocol/jsonrpc.js';
import { forward, LostError, NOT_HERE } from './forward.js';
import { PASSPORT_HEADER, type Passports } from './passport.js';
import type { Peers } from './peers.js';
import type { Replicas } from './replicas.js';

const LOST =
  'The replica that had this request was lost. The request may have run and was not sent again; check its effect before you repeat it.';

/**
 * Takes each MCP request to the replica where its user lives. So a user's sessions, processes, waiting calls and
 * counts are all in one memory, whichever replica the balancer picks.
 */
export class UserRouter {
  private readonly calls = new Set<Promise<unknown>>();

  constructor(
    private readonly replicas: Replicas,
    private readonly peers: Peers,
    private readonly passports: Passports,
  ) {}

  isSurelyHere(userId: string, { headers }: FastifyRequest): boolean {
    return headers[PASSPORT_HEADER] === undefined && this.replicas.isSurelyHere(userId);
  }

  /** False where the request has been answered, by another replica or with a failure. */
  async bringHome(userId: string, request: FastifyRequest, reply: FastifyReply): Promise<boolean> {
    const purpose = `${userId} ${request.method} ${request.url}`;
    const passport = request.headers[PASSPORT_HEADER];
    if (passport !== undefined) {
      const isOurs = this.passports.isValid(passport, this.replicas.self.id, purpose);
      if (isOurs && (await this.replicas.accepts(userId).catch(() => false))) return true;
      return answer(reply, NOT_HERE, 'This request was meant for another replica.');
    }
    const parts = { request: request.raw, body: request.body as Buffer | undefined, response: reply.raw };
    const placing = this.replicas.atHomeOf(userId, (home) =>
      forward(this.peers, home, this.passports.issue(home.id, purpose), parts),
    );
    if (request.method === 'POST') this.calls.add(placing);
    try {
      return (await placing) === 'here';
    } catch (error) {
      if (error instanceof LostError) return answer(reply, 502, LOST);
      const cause = error instanceof OperatorError ? error.message : 'Gatehouse cannot reach its database';
      return answer(reply, 503, `${cause}. The request was not sent.`);
    } finally {
      this.calls.delete(placing);
    }
  }

  /** Resolves once the calls that are being forwarded now have ended. */
  drained(): Promise<unknown> {
    return Promise.allSettled(this.calls);
  }
}

function answer({ raw }: FastifyReply, status: number, message: string): false {
  if (raw.headersSent) raw.destroy();
  else
    raw
      .writeHead(status, { 'content-type': 'application/json' })
      .end(responseText(null, failure(ErrorCode.internal, message)));
  return false;
}
