import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { ApiError } from '../../core/model/api.js';
import { messageOf } from '../../core/model/errors.js';
import type { Directory } from '../identity/directory.js';
import { bearerOf } from '../identity/principal.js';
import { PASSPORT_HEADER } from './passport.js';
import type { Replicas } from './replicas.js';

const NEEDS_NO_MEMORY = /^\/(healthz|readyz|metrics|admin)(\/|\?|$)/;

/**
 * Among replicas, a request first takes in what the others have just committed, so that a new token works at once
 * and the console reads its own writes. A known caller of an MCP endpoint is spared that round trip.
 */
export function guardFreshness(app: FastifyInstance, replicas: Replicas, directory: Directory): void {
  const isKnownCaller = ({ routeOptions, headers }: FastifyRequest): boolean => {
    // The route's own path, since a request can spell it in other ways.
    const { url = '' } = routeOptions;
    const token = bearerOf(headers.authorization);
    if (token === undefined || url.startsWith('/api/')) return false;
    // A forwarded request is sent back by the router, so that its user can move to a replica that works.
    if (!replicas.isCurrent) return headers[PASSPORT_HEADER] !== undefined && !url.startsWith('/v0');
    return token.startsWith('eyJ') || directory.lookUp(token) !== undefined;
  };

  app.addHook('onRequest', (request, reply, next) => {
    if (replicas.isAlone || NEEDS_NO_MEMORY.test(request.url) || isKnownCaller(request)) next();
    else void catchUpOrRefuse(replicas, reply, next);
  });
}

async function catchUpOrRefuse(replicas: Replicas, reply: FastifyReply, goOn: () => void): Promise<void> {
  try {
    await replicas.catchUp();
  } catch (error) {
    const message = `${messageOf(error)}. The request was not sent.`;
    return reply
      .code(503)
      .header('retry-after', 1)
      .send({ error: { code: 'unavailable', message } } satisfies ApiError);
  }
  goOn();
}
