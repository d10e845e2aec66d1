import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { asObject, asString, type Json } from '../../core/json/value.js';
import { codeOf } from '../../core/model/errors.js';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_SIZE, parseMessageText } from '../../core/protocol/jsonrpc.js';
import { readEventStream } from '../../core/upstream/transports/event-stream.js';
import { type HttpResponse, isEventStream, readBody } from '../../core/upstream/transports/http-endpoint.js';

/** How long a message waits for a gateway that is down, which covers a restart. */
const PATIENCE_MS = 20_000;
const RETRY_MS = 250;
/** The gateway sends keep-alives, so a longer silence means a dead connection. */
const SILENCE_MS = 600_000;
/** With these, no connection was made, so not a byte was sent. */
const NOT_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

export type Headers = Readonly<Record<string, string | undefined>>;
export type MessageReader = (text: string, value: Json) => void;

/** Why a message got no answer, in words for the client. */
export class LinkError extends Error {
  override readonly name: string = 'LinkError';
}

/** The gateway is not there or not ready, and the message at hand has not left. */
export class GatewayAway extends LinkError {
  override readonly name: string = 'GatewayAway';
}

/** HTTP to the gateway. It follows no redirect, so the token goes to one address. */
export class GatewayLink {
  constructor(
    private readonly url: URL,
    private readonly token: string,
    private readonly dispatcher: Dispatcher,
  ) {}

  async request(
    method: 'GET' | 'POST' | 'DELETE',
    headers: Headers,
    signal: AbortSignal,
    body?: string,
  ): Promise<HttpResponse> {
    const { origin, pathname, search } = this.url;
    try {
      const response = await this.dispatcher.request({
        origin,
        path: pathname + search,
        method,
        headers: {
          authorization: `Bearer ${this.token}`,
          accept: 'application/json, text/event-stream',
          'content-type': body === undefined ? undefined : 'application/json',
          ...headers,
        },
        body,
        signal,
        // The library would otherwise send a request again when a connection breaks.
        idempotent: false,
        headersTimeout: SILENCE_MS,
        bodyTimeout: SILENCE_MS,
      });
      response.body.on('error', () => undefined);
      return response;
    } catch (error) {
      const code = codeOf(error) ?? 'no connection';
      if (NOT_CONNECTED.test(code))
        throw new GatewayAway(`Gatehouse cannot be reached at ${origin} (${code}). Nothing was sent.`);
      throw broken(code);
    }
  }

  /** Hands over each message of a response. Throws what the gateway said if it refused without naming the request. */
  async read(response: HttpResponse, deliver: MessageReader): Promise<void> {
    const { statusCode } = response;
    const tooLarge = new LinkError(`The answer is larger than the limit of ${MAX_MESSAGE_SIZE}.`);
    try {
      if (isEventStream(response)) {
        return await readEventStream(response.body, {
          event: (_type, text) => deliver(text, parseMessageText(text, 'server')),
          oversized: () => void response.body.destroy(tooLarge),
        });
      }
      const text = await readBody(response, MAX_MESSAGE_BYTES);
      if (text === undefined) throw tooLarge;
      if (text === '' && statusCode < 300) return;
      const value = /^[[{]/.test(text) ? parseMessageText(text, 'server') : {};
      const { jsonrpc, id, error } = asObject(value) ?? {};
      if (Array.isArray(value) || (jsonrpc === '2.0' && id !== null)) return deliver(text, value);
      const said = asString(asObject(error)?.message) ?? 'It does not answer as a Gatehouse does.';
      const remedy = statusCode === 401 ? ' Check GATEHOUSE_TOKEN.' : '';
      throw new LinkError(`${this.url.origin} answered HTTP ${statusCode}.${remedy} ${said}`);
    } catch (error) {
      throw error instanceof LinkError ? error : broken(codeOf(error) ?? 'unreadable answer');
    }
  }
}

/** Tries again only for as long as nothing has left. */
export async function whenReachable<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(RETRY_MS, undefined, { signal })) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof GatewayAway) || performance.now() > deadline) throw error;
    }
  }
}

export function broken(cause: string): LinkError {
  return new LinkError(
    `The connection to Gatehouse broke before it answered (${cause}). The request may have run, and was not sent again.`,
  );
}
