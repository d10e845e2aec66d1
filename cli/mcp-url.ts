import { locateDataFolder, readFileIfPresent } from '../core/config/data-folder.js';
import { isLockHeld } from '../core/config/folder-lock.js';
import { InputError } from '../core/model/errors.js';
import type { LocalAccess } from './admin-api.js';

const DEFAULT_URL = 'http://127.0.0.1:8787';

/** The gateway on this data folder, or else the default address. Its admin token is left where it is. */
export async function localMcpUrl(data?: string): Promise<URL> {
  return new URL('/mcp', (await readLocalAccess(data))?.url ?? DEFAULT_URL);
}

/** That of the certificate which the local gateway serves now. */
export async function localFingerprint(): Promise<string | undefined> {
  return (await readLocalAccess(undefined))?.fingerprint;
}

async function readLocalAccess(data: string | undefined): Promise<LocalAccess | undefined> {
  const folder = locateDataFolder(data, process.env);
  const text = await isLockHeld(folder)
    .then((isRunning) => (isRunning ? readFileIfPresent(folder.localAccess) : undefined))
    .catch(() => undefined);
  return text === undefined ? undefined : (JSON.parse(text) as LocalAccess);
}

/** Takes the gateway's own address for its `/mcp`. A query stays, since it may choose compact mode. */
export function mcpUrlOf(given: string, origin: string): URL {
  const text = given.trim();
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new InputError(`${origin} must be an http or https URL, such as ${DEFAULT_URL}/mcp.`);
  const url = new URL(text);
  url.pathname = `${url.pathname.replace(/(\/(mcp|sse))?\/?$/, '')}/mcp`;
  url.hash = '';
  return url;
}
