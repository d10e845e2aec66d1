import { OperatorError } from '../../core/model/errors.js';

/** What is used of a provider's metadata (RFC 8414). */
export type ProviderMetadata = {
  readonly issuer: string;
  readonly token_endpoint: string;
  readonly authorization_endpoint?: string;
  readonly registration_endpoint?: string;
  readonly revocation_endpoint?: string;
  readonly token_endpoint_auth_methods_supported?: string[];
  readonly id_token_signing_alg_values_supported?: string[];
  readonly code_challenge_methods_supported?: string[];
  readonly authorization_response_iss_parameter_supported?: boolean;
  readonly client_id_metadata_document_supported?: boolean;
};

export interface Client {
  readonly id: string;
  readonly method: string;
  /** Only one that the provider issued to us. One from the server's entry is read at each use. */
  readonly secret?: string;
}

/** Where tokens come from. It is kept with them, so nothing that a server says later can send them elsewhere. */
export interface Terms {
  readonly provider: ProviderMetadata;
  readonly client: Client;
  /** What the tokens are for (RFC 8707). */
  readonly resource: string;
  readonly scopes: readonly string[];
}

export interface Tokens {
  readonly access: string;
  readonly refresh?: string;
  /** Both in milliseconds since 1970. Absent where the provider gave no lifetime. */
  readonly renewAt?: number;
  readonly expiresAt?: number;
}

export interface Grant extends Terms {
  readonly tokens: Tokens;
}

/** A provider failed or refused. The message is in our own words, and holds no secret. */
export class ProviderError extends OperatorError {
  override readonly name: string = 'ProviderError';

  constructor(
    message: string,
    /** The provider's error code, if it gave one. */
    readonly code?: string,
  ) {
    super(message);
  }
}
