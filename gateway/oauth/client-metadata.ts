import { type ClientMetadata, errors } from 'oidc-provider';
import { secureUrl } from '../../core/model/urls.js';

export const MAX_METADATA_BYTES = 16 * 1024;
export const GRANT_TYPES = ['authorization_code', 'refresh_token'];

/** They serve OpenID Connect, which this server does not offer, and some would make it fetch. */
const IGNORED = [
  'scope',
  'id_token_signed_response_alg',
  'sector_identifier_uri',
  'subject_type',
  'default_max_age',
  'require_auth_time',
];

/** A client describes itself once for every server that it may meet, so what we lack is dropped, not refused. */
export function fitMetadata(metadata: ClientMetadata): void {
  if (JSON.stringify(metadata).length > MAX_METADATA_BYTES)
    throw new errors.InvalidClientMetadata(`the metadata is larger than ${MAX_METADATA_BYTES} bytes`);
  for (const key of IGNORED) delete metadata[key];
  if (Array.isArray(metadata.grant_types))
    metadata.grant_types = metadata.grant_types.filter((type) => GRANT_TYPES.includes(type));
  const isExposed = (uri: unknown): boolean =>
    typeof uri === 'string' && URL.parse(uri)?.protocol === 'http:' && !secureUrl.safeParse(uri).success;
  if ([metadata.redirect_uris].flat().some(isExposed))
    throw new errors.InvalidClientMetadata('redirect_uris may use plain http only to loopback');
}
