import { InputError } from '../core/model/errors.js';

export const DEFAULT_URL = 'http://127.0.0.1:8787';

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
