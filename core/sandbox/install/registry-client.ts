import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type registryFetch from 'npm-registry-fetch';
import { codeOf } from '../../model/errors.js';

export type RegistryResponse = Awaited<ReturnType<typeof registryFetch>>;

const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;
const SILENCE_MS = 30_000;

export class RegistryError extends Error {
  override readonly name: string = 'RegistryError';
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Errors name the origin alone, since the rest of a URL may hold a token. */
export async function fetchFromRegistry(
  url: URL,
  options: object,
  signal: AbortSignal,
): Promise<RegistryResponse> {
  const { default: fetch } = await import('npm-registry-fetch');
  // A signal of its own, or parallel downloads would crowd one signal with listeners.
  const settings = {
    ...options,
    signal: AbortSignal.any([signal]),
    timeout: SILENCE_MS,
    retry: { retries: 1, minTimeout: 300 },
  };
  return fetch(url.href, settings).catch((error: unknown) => {
    const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : undefined;
    if (status !== undefined) throw new RegistryError(status, `${url.origin} answered with status ${status}`);
    throw new RegistryError(502, `${url.origin} could not be reached (${codeOf(error) ?? 'no answer'})`);
  });
}

export async function readDocument({ body }: RegistryResponse): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    if ((bytes += chunk.length) > MAX_DOCUMENT_BYTES)
      throw new RegistryError(502, 'a package listing is over 256 MiB');
    chunks.push(Buffer.from(chunk));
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
