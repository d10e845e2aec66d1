import type { ServerResponse } from 'node:http';
import { pipeline as pipe, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { PRODUCT } from '../../config/product.js';
import { codeOf } from '../../model/errors.js';
import type { TlsSettings } from '../../net/guarded-dispatcher.js';

interface RegistryRequest {
  readonly accept: string;
  /** Like a client certificate, it does not follow a redirect to another host. */
  readonly authorization?: string;
  readonly tls: TlsSettings;
}

export interface RegistryResponse {
  /** After redirects. */
  readonly url: URL;
  readonly body: Readable;
}

const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;
const SILENCE_MS = 30_000;
const MAX_REDIRECTS = 10;
const RETRY_AFTER_MS = 300;

export class RegistryError extends Error {
  override readonly name: string = 'RegistryError';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Fetches from a registry that an admin chose. Its redirects are its own choice, so each hop's address is checked. */
export class RegistryClient {
  readonly #env: NodeJS.ProcessEnv;
  readonly #signal: AbortSignal;
  /** By the client certificate that they present. */
  readonly #dispatchers = new Map<string | undefined, Dispatcher>();

  /** `env` is read for proxy settings. */
  constructor(env: NodeJS.ProcessEnv, signal: AbortSignal) {
    this.#env = env;
    this.#signal = signal;
  }

  /** Errors name the origin alone, since the rest of a URL may hold a token. */
  async get(first: URL, request: RegistryRequest): Promise<RegistryResponse> {
    for (let url = first, hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const isOwn =
        url.origin === first.origin || (url.hostname === first.hostname && url.protocol === 'https:');
      const hop = isOwn
        ? request
        : { accept: request.accept, tls: { ...request.tls, cert: undefined, key: undefined } };
      const { statusCode: status, headers, body } = await this.#sendTwice(url, hop);
      if (status === 200) {
        const isCompressed = headers['content-encoding'] === 'gzip';
        return { url, body: isCompressed ? pipe(body, createGunzip(), () => undefined) : body };
      }
      body.destroy();
      const { location } = headers;
      if (status >= 400 || typeof location !== 'string' || !URL.canParse(location, url.href))
        throw new RegistryError(status < 400 ? 502 : status, `${url.origin} answered with status ${status}`);
      url = new URL(location, url);
    }
    throw new RegistryError(502, `${first.origin} redirects more than ${MAX_REDIRECTS} times`);
  }

  /** An install makes hundreds of requests, and one passing failure should not end it. */
  async #sendTwice(url: URL, request: RegistryRequest): Promise<Dispatcher.ResponseData> {
    const dispatcher = await this.#dispatcherFor(request.tls);
    const send = async (): Promise<Dispatcher.ResponseData> => {
      const { accept, authorization } = request;
      const response = await dispatcher.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: 'GET',
        headers: {
          accept,
          authorization,
          'accept-encoding': 'gzip',
          'user-agent': `${PRODUCT.title}/${PRODUCT.version}`,
        },
        headersTimeout: SILENCE_MS,
        bodyTimeout: SILENCE_MS,
        // A signal of its own, or parallel downloads would crowd one signal with listeners.
        signal: AbortSignal.any([this.#signal]),
      });
      response.body.on('error', () => undefined);
      return response;
    };
    const response = await send().catch(() => undefined);
    if (response && response.statusCode < 500 && ![408, 429].includes(response.statusCode)) return response;
    response?.body.destroy();
    await sleep(RETRY_AFTER_MS);
    return send().catch((error: unknown) => {
      throw new RegistryError(502, `${url.origin} could not be reached (${codeOf(error) ?? 'no answer'})`);
    });
  }

  async #dispatcherFor(tls: TlsSettings): Promise<Dispatcher> {
    const { guardedDispatcher } = await import('../../net/guarded-dispatcher.js');
    const dispatcher = this.#dispatchers.get(tls.cert) ?? guardedDispatcher('configured', this.#env, tls);
    this.#dispatchers.set(tls.cert, dispatcher);
    return dispatcher;
  }
}

export async function readDocument({ body }: RegistryResponse): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > MAX_DOCUMENT_BYTES)
      throw new RegistryError(502, 'a package listing is over 256 MiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

export async function passFile({ body }: RegistryResponse, response: ServerResponse): Promise<void> {
  await pipeline(body, response.writeHead(200, { 'content-type': 'application/octet-stream' }));
}

/** Splits `https://user:password@host/` into a URL that is safe to show and the header that goes with it. */
export function splitCredentials(address: string): { base: URL; headers: Record<string, string> } {
  const base = new URL(address.replace(/\/*$/, '/'));
  const pair = `${decodeURIComponent(base.username)}:${decodeURIComponent(base.password)}`;
  base.username = base.password = '';
  return {
    base,
    headers: pair === ':' ? {} : { authorization: `Basic ${Buffer.from(pair).toString('base64')}` },
  };
}
