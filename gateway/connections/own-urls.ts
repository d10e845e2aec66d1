import { PRODUCT } from '../../core/config/product.js';
import { isLoopbackHost } from '../../core/model/urls.js';

/** The gateway's addresses as providers know them. */
export interface OwnUrls {
  readonly callback: string;
  readonly clientDocument: string;
}

export function ownUrls(publicUrl: string): OwnUrls {
  const base = `${publicUrl}/api/v1/connections`;
  return { callback: `${base}/callback`, clientDocument: `${base}/client.json` };
}

/** It names no user and holds no secret: whoever opens it signs in, and connects their own account. */
export function connectLink(publicUrl: string, server: string): string {
  return `${publicUrl}/admin/#/connect?server=${server}`;
}

/** How the gateway describes itself to a provider (RFC 7591). */
export function clientMetadata({ callback }: OwnUrls): Record<string, string | string[]> {
  const { protocol, hostname } = new URL(callback);
  return {
    client_name: PRODUCT.title,
    application_type: protocol === 'http:' && isLoopbackHost(hostname) ? 'native' : 'web',
    redirect_uris: [callback],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
  };
}
