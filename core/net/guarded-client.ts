import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { untilAborted } from '../async/deadline.js';
import { PRODUCT } from '../config/product.js';
import { codeOf } from '../model/errors.js';
import { ADDRESS_REFUSED } from './guarded-dispatcher.js';

export const MAX_REDIRECTS = 5;
export const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

export const USER_AGENT = `${PRODUCT.title}/${PRODUCT.version} (self-hosted MCP gateway; metadata look-up)`;

export interface GuardedRequest {
  readonly url: URL;
  /** Where a redirect may lead, besides the origin of `url`. Credentials never follow it there. */
  readonly otherOrigins?: readonly string[];
  /** Hands a redirect back as the answer, for a caller that vets each hop itself. */
  readonly followsNoRedirect?: boolean;
  readonly userAgent?: string;
  readonly accept?: string;
  readonly authorization?: string;
  /** Makes it a POST. It is sent again after a redirect, so it must be a query and nothing more. */
  readonly json?: unknown;
  /** Makes it a POST that is sent once and follows no redirect. Its answer is read whatever the status. */
  readonly post?: { readonly type: string; readonly body: string };
  /** For all hops and the whole body. */
  readonly deadlineMs: number;
  /** Counted after decompression. */
  readonly maxBytes: number;
  /** Hears of each part of the body, also of one that is then refused. */
  readonly onBytes?: (count: number) => void;
  readonly signal: AbortSignal;
}

export interface GuardedResponse {
  readonly status: number;
  readonly headers: Dispatcher.ResponseData['headers'];
  /** Empty unless the status is 200, or the request had a `post`. */
  readonly text: string;
}

/** The message is a clause in our own words. Libraries' messages quote addresses and answers, which can hold secrets. */
export class FetchError extends Error {
  override readonly name: string = 'FetchError';
}

/** One bounded request over a guarded dispatcher. Rejects with a FetchError, or with the signal's reason. */
export async function guardedFetch(
  dispatcher: Dispatcher,
  request: GuardedRequest,
): Promise<GuardedResponse> {
  const attempt = new AbortController();
  const signal = AbortSignal.any([request.signal, attempt.signal]);
  const late = new FetchError(`it did not answer within ${request.deadlineMs / 1000} s`);
  const timer = setTimeout(() => attempt.abort(late), request.deadlineMs);
  try {
    return await untilAborted(follow(dispatcher, { ...request, signal }), signal);
  } catch (error) {
    request.signal.throwIfAborted();
    if (error instanceof FetchError) throw error;
    const code = codeOf(error) ?? 'no reason given';
    if (code === ADDRESS_REFUSED) throw new FetchError('its address is not one that may be contacted');
    throw new FetchError(`the connection failed (${code})`);
  } finally {
    clearTimeout(timer);
    attempt.abort();
  }
}

async function follow(dispatcher: Dispatcher, request: GuardedRequest): Promise<GuardedResponse> {
  const origins = [request.url.origin, ...(request.otherOrigins ?? [])];
  let { url } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await send(dispatcher, url, request);
    const { statusCode: status, headers } = response;
    if (status === 200 || request.post) return { status, headers, text: await readText(response, request) };
    response.body.destroy();
    const { location } = headers;
    if (request.followsNoRedirect || !REDIRECTS.has(status) || typeof location !== 'string')
      return { status, headers, text: '' };
    if (!URL.canParse(location, url.href) || !origins.includes(new URL(location, url).origin))
      throw new FetchError('it redirects to another origin, which is not followed');
    url = new URL(location, url);
  }
  throw new FetchError(`it redirects more than ${MAX_REDIRECTS} times`);
}

async function send(
  dispatcher: Dispatcher,
  url: URL,
  {
    url: first,
    userAgent = USER_AGENT,
    accept = 'application/json',
    authorization,
    json,
    post,
    signal,
  }: GuardedRequest,
): Promise<Dispatcher.ResponseData> {
  const content = json === undefined ? post : { type: 'application/json', body: JSON.stringify(json) };
  const response = await dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: content ? 'POST' : 'GET',
    body: content?.body,
    headers: {
      accept,
      'accept-encoding': 'gzip',
      'user-agent': userAgent,
      'content-type': content?.type,
      authorization: url.origin === first.origin ? authorization : undefined,
    },
    signal,
  });
  response.body.on('error', () => undefined);
  return response;
}

async function readText(
  { body, headers }: Dispatcher.ResponseData,
  { maxBytes, onBytes }: GuardedRequest,
): Promise<string> {
  const isCompressed = headers['content-encoding'] === 'gzip';
  const plain: Readable = isCompressed ? pipeline(body, createGunzip(), () => undefined) : body;
  const decoder = new TextDecoder();
  let text = '';
  let room = maxBytes;
  for await (const chunk of plain as AsyncIterable<Buffer>) {
    onBytes?.(chunk.length);
    room -= chunk.length;
    if (room < 0) throw new FetchError(`its answer is larger than ${maxBytes} bytes`);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}
