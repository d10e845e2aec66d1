import { z } from 'zod';
import type { ServerSpec } from '../../core/model/server.js';
import { jsonIn } from '../../core/model/unchecked.js';
import { webUrl } from '../../core/model/urls.js';
import type { Ask } from '../../core/net/oauth-fetch.js';
import { quoted } from '../../core/text/printable.js';
import { bearerChallenge, scopesIn } from './challenge.js';
import { ProviderError, type ProviderMetadata } from './grant.js';

const PING = { type: 'application/json', body: '{"jsonrpc":"2.0","id":0,"method":"ping"}' };

/** Many write null for what they do not have. */
const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);
const words = optional(z.array(z.string()));

/** RFC 9728. */
const resourceSchema = z.object({
  resource: webUrl,
  authorization_servers: z.array(webUrl).default([]),
  scopes_supported: words,
});

const providerSchema = z.object({
  issuer: webUrl,
  token_endpoint: webUrl,
  authorization_endpoint: optional(webUrl),
  registration_endpoint: optional(webUrl),
  revocation_endpoint: optional(webUrl),
  token_endpoint_auth_methods_supported: words,
  id_token_signing_alg_values_supported: words,
  code_challenge_methods_supported: words,
  scopes_supported: words,
  authorization_response_iss_parameter_supported: optional(z.boolean()),
  client_id_metadata_document_supported: optional(z.boolean()),
});

export interface Discovered {
  readonly provider: ProviderMetadata;
  /** Where its metadata was found. */
  readonly metadataUrl: URL;
  readonly resource: string;
  /** Those that the server asks for. */
  readonly scopes: readonly string[];
  readonly offersOfflineAccess: boolean;
}

/** Finds a server's provider, in the order that the MCP specification gives. Undefined if it shows no sign of OAuth. */
export async function discover(spec: ServerSpec, ask: Ask): Promise<Discovered | undefined> {
  const server = new URL(spec.url ?? '');
  const { headers } = await ask({ url: server, accept: 'application/json, text/event-stream', post: PING });
  const challenge = bearerChallenge(headers['www-authenticate']);
  const pointed = webUrl.safeParse(challenge.get('resource_metadata')).data;
  const places = [
    pointed ?? [],
    wellKnown('oauth-protected-resource', server),
    wellKnown('oauth-protected-resource', new URL(server.origin)),
  ];
  const described = (await firstDocument(places.flat(), resourceSchema, ask))?.document;
  if (described && !covers(new URL(described.resource), server)) {
    throw new ProviderError(
      `The server's OAuth metadata describes another resource, ${quoted(described.resource)}.`,
    );
  }

  const listed = described?.authorization_servers ?? [];
  const named = spec.oauth?.issuer;
  if (named !== undefined && listed.length > 0 && !listed.some((issuer) => isSameIssuer(issuer, named))) {
    throw new ProviderError(
      `The server's provider is ${listed.map(quoted).join(' or ')}, not the "oauth.issuer" of its entry.`,
    );
  }
  // Before revision 2025-06-18, a server was its own provider.
  const issuer = named ?? listed[0] ?? server.origin;
  const found = await firstDocument(metadataPlaces(new URL(issuer)), providerSchema, ask);
  if (!found && !described && named === undefined) return undefined;
  if (!found) throw new ProviderError(`The provider ${quoted(issuer)} publishes no usable metadata.`);

  const { scopes_supported: offered, ...provider } = found.document;
  if (!isSameIssuer(provider.issuer, issuer))
    throw new ProviderError(
      `The metadata of ${quoted(issuer)} names another issuer, ${quoted(provider.issuer)}.`,
    );
  return {
    provider,
    metadataUrl: found.url,
    resource: described?.resource ?? server.origin + server.pathname,
    scopes: scopesIn(challenge.get('scope') ?? described?.scopes_supported?.join(' ')),
    offersOfflineAccess: offered?.includes('offline_access') ?? false,
  };
}

/** Otherwise a server could have us fetch, and hand it, a token that is meant for another. */
function covers(resource: URL, server: URL): boolean {
  return resource.origin === server.origin && `${pathOf(server)}/`.startsWith(`${pathOf(resource)}/`);
}

/** Exact, but that a bare origin may be written with its slash or without. */
function isSameIssuer(a: string, b: string): boolean {
  const plain = (issuer: string): string => issuer.replace(/^(https?:\/\/[^/]+)\/$/, '$1');
  return plain(a) === plain(b);
}

function pathOf({ pathname }: URL): string {
  return pathname.replace(/\/$/, '');
}

function wellKnown(name: string, url: URL): string {
  return `${url.origin}/.well-known/${name}${pathOf(url)}`;
}

function metadataPlaces(issuer: URL): string[] {
  return [
    wellKnown('oauth-authorization-server', issuer),
    wellKnown('openid-configuration', issuer),
    `${issuer.origin}${pathOf(issuer)}/.well-known/openid-configuration`,
  ];
}

/** One place that fails, as by a redirect to a sign-in page, does not hide a later one. */
async function firstDocument<T>(
  places: readonly string[],
  schema: z.ZodType<T>,
  ask: Ask,
): Promise<{ url: URL; document: T } | undefined> {
  let failure: unknown;
  for (const place of new Set(places)) {
    const url = new URL(place);
    try {
      const { status, text } = await ask({ url });
      if (status >= 500)
        throw new ProviderError(`Cannot ask ${url.origin}: it answered with HTTP ${status}.`);
      // Some sites answer every path with their front page.
      const document = schema.safeParse(jsonIn(text)).data;
      if (document) return { url, document };
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return undefined;
}
