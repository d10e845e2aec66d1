import { isLoopbackHost } from '../../core/model/urls.js';

/** The one scope of the built-in authorization server. What a user may do with it is for policy to say. */
export const MCP_SCOPE = 'mcp';
export const METADATA_PATH = '/.well-known/oauth-protected-resource';
export const OAUTH_PATHS = {
  authorization: '/oauth/authorize',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
  jwks: '/oauth/jwks',
};

const ENDPOINT_PATH = /^(?:(\/(?:servers|toolsets)\/[a-z][a-z0-9-]{0,47})?\/(?:mcp|sse))?\/?$/;

/** Names the audience that a path belongs to. An endpoint shares one with its `/sse` twin, and `/mcp` with the root. */
export function endpointAt(path: string): string | undefined {
  const found = ENDPOINT_PATH.exec(path);
  return found ? `${found[1] ?? ''}/mcp` : undefined;
}

/** A gateway on loopback is as often called `localhost` as `127.0.0.1`. */
function isOurs(url: URL, publicUrl: string): boolean {
  const ours = new URL(publicUrl);
  const isAlias = [url, ours].every(
    ({ hostname }) => isLoopbackHost(hostname) && !/^127\.(?!0\.0\.1$)/.test(hostname),
  );
  return (
    url.protocol === ours.protocol && url.port === ours.port && (url.hostname === ours.hostname || isAlias)
  );
}

/** The endpoint that a `resource` parameter or an `aud` claim names, if it is one of ours. */
export function endpointNamedBy(resource: string, publicUrl: string): string | undefined {
  const url = URL.parse(resource);
  const isPlain = url?.username === '' && url.password === '' && url.hash === '';
  return isPlain && isOurs(url, publicUrl) ? endpointAt(url.pathname) : undefined;
}

/** A client refuses metadata about any origin but the one that it asked. */
export function originAsAsked(host: string | undefined, publicUrl: string): string {
  const asked = URL.parse(`${new URL(publicUrl).protocol}//${host}`);
  return asked && isOurs(asked, publicUrl) ? asked.origin : publicUrl;
}
