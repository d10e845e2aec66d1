import { untilAborted } from '../../core/async/deadline.js';
import { codeOf, OperatorError } from '../../core/model/errors.js';
import type { NpmConfig } from '../../core/net/npm-config.js';

export interface Lookup {
  readonly url: string;
  /** What is asked for, to complete "Cannot get …". */
  readonly subject: string;
  /** Proxy, certificates and credentials. A credential goes only to the host that it names. */
  readonly config: NpmConfig;
  readonly deadlineMs: number;
  /** Counted after decompression. */
  readonly maxBytes: number;
  readonly signal?: AbortSignal;
}

/** A cause in our own words. The library's messages quote addresses and answers, which can hold secrets. */
class LookupFailure extends Error {}

function explainStatus(status: number): string {
  if (status === 404) return 'it has no such package (HTTP 404); check the name, and that you may read it';
  if (status === 401 || status === 403)
    return `it refused access (HTTP ${status}); check npm's credentials for it`;
  if (status === 429) return 'it is limiting requests (HTTP 429); try again later';
  return `it answered with HTTP ${status}`;
}

function explain(error: unknown): string {
  if (error instanceof LookupFailure) return error.message;
  if (error instanceof SyntaxError) return 'its answer is not JSON';
  if (error instanceof Error && 'statusCode' in error) return explainStatus(Number(error.statusCode));
  return `the connection failed (${codeOf(error) ?? 'no reason given'})`;
}

async function download({ url, config, maxBytes }: Lookup, signal: AbortSignal): Promise<unknown> {
  // Loaded on first use, so that a gateway with nothing to score never pays for it.
  const { default: registryFetch } = await import('npm-registry-fetch');
  const response = await registryFetch(url, {
    ...config,
    // Otherwise the default registry's credentials would be lent to any other path on its host.
    registry: url,
    headers: { accept: 'application/json' },
    fetchRetries: 0,
    signal,
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response.body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw new LookupFailure(`its answer is larger than ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
}

/** One bounded GET, made the way npm would make it. Fails with an OperatorError, or with the signal's reason. */
export async function fetchRegistryJson(lookup: Lookup): Promise<unknown> {
  const request = new AbortController();
  const signal = lookup.signal ? AbortSignal.any([lookup.signal, request.signal]) : request.signal;
  const timer = setTimeout(
    () => request.abort(new LookupFailure(`it did not answer within ${lookup.deadlineMs / 1000} s`)),
    lookup.deadlineMs,
  );
  try {
    return await untilAborted(download(lookup, signal), signal);
  } catch (error) {
    lookup.signal?.throwIfAborted();
    throw new OperatorError(
      `Cannot get ${lookup.subject} from ${new URL(lookup.url).host}: ${explain(error)}.`,
    );
  } finally {
    clearTimeout(timer);
    request.abort();
  }
}
