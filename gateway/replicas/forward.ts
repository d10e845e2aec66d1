import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { messageOf } from '../../core/model/errors.js';
import { PASSPORT_HEADER } from './passport.js';
import type { Peers } from './peers.js';
import type { Replica } from './roster.js';

/** Misdirected Request: the replica did nothing with it, so it may go to another. */
export const NOT_HERE = 421;

const HOP_HEADERS = new Set([
  'connection',
  'keep-alive',
  'transfer-encoding',
  'content-length',
  'expect',
  'upgrade',
  'te',
]);

export interface Forwarded {
  readonly request: IncomingMessage;
  readonly body: Buffer | undefined;
  readonly response: ServerResponse;
}

/** Nothing of the request was acted on. */
export class NotTaken {
  constructor(readonly why: string) {}
}

/** The replica failed after it may have begun on the request, which therefore goes nowhere else. */
export class LostError extends Error {}

/** Hands a client's request to another replica, and streams the answer back. Resolves once that has ended. */
export function forward(
  peers: Peers,
  peer: Replica,
  passport: string,
  { request: original, body, response }: Forwarded,
): Promise<NotTaken | undefined> {
  return new Promise((resolve, reject) => {
    if (response.destroyed) return resolve(undefined);
    const { method, url: path } = original;
    // Node states no length for a DELETE, whose body would then be read as the next request.
    const framing = body && { 'content-length': body.length };
    const headers = { ...withoutHopHeaders(original.headers), ...framing, [PASSPORT_HEADER]: passport };
    const { request, mayHaveArrived } = peers.request(peer, { method, path, headers });
    // For a modern client, going away is how a call is cancelled.
    const hangUp = (): void => void request.destroy();
    response.once('close', hangUp);
    request.once('close', () => response.off('close', hangUp));
    request.on('error', (error) =>
      mayHaveArrived() ? reject(new LostError(messageOf(error))) : resolve(new NotTaken(messageOf(error))),
    );
    request.once('response', (answer) => {
      if (answer.statusCode === NOT_HERE)
        return resolve(answer.resume() && new NotTaken('it turned the request away'));
      const length = answer.headers['content-length'];
      response.writeHead(answer.statusCode ?? 502, {
        ...withoutHopHeaders(answer.headers),
        ...(length !== undefined && { 'content-length': length }),
      });
      pipeline(answer, response, () => resolve(undefined));
    });
    request.end(body);
  });
}

function withoutHopHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.has(name)));
}
