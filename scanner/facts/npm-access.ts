import { readFile } from 'node:fs/promises';
import { codeOf, OperatorError } from '../../core/model/errors.js';
import type { NpmConfig } from '../../core/net/npm-config.js';
import { plainText } from '../../core/text/read-text-file.js';
import type { Endpoint } from './endpoints.js';

const CREDENTIAL_KEYS = ['_authToken', '_auth', '_password', 'certfile'];

/** Adds the credentials, certificates and proxy with which npm itself would reach this registry. */
export async function npmAccess(endpoint: Endpoint, config: NpmConfig): Promise<Endpoint> {
  const place = placesAbove(endpoint.base).find((above) =>
    CREDENTIAL_KEYS.some((key) => config[`//${above}:${key}`]),
  );
  const setting = (key: string): string | undefined => place && config[`//${place}:${key}`];
  const { ca, strictSSL, proxy, noProxy } = config;
  const [cert, key] = await Promise.all([readPem(setting('certfile')), readPem(setting('keyfile'))]);
  return {
    base: endpoint.base,
    authorization: authorizationFrom(setting) ?? endpoint.authorization,
    tls: { ca, cert, key, rejectUnauthorized: strictSSL },
    proxyEnv: {
      ...endpoint.proxyEnv,
      ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
      ...(noProxy && { no_proxy: noProxy }),
    },
  };
}

/** A credential holds for the host and path that it names and all below. The longest match comes first. */
function placesAbove({ host, pathname }: URL): string[] {
  const folders = `${host}${pathname}`.split('/').slice(0, -1);
  return folders.flatMap((_, dropped) => {
    const place = folders.slice(0, folders.length - dropped).join('/');
    return [`${place}/`, place];
  });
}

function authorizationFrom(setting: (key: string) => string | undefined): string | undefined {
  const [token, pair, user, password] = ['_authToken', '_auth', 'username', '_password'].map(setting);
  if (token) return `Bearer ${token}`;
  if (pair) return `Basic ${pair}`;
  if (!user || !password) return undefined;
  return `Basic ${Buffer.concat([Buffer.from(`${user}:`), Buffer.from(password, 'base64')]).toString('base64')}`;
}

export async function readPem(path: string | undefined): Promise<string | undefined> {
  if (!path) return undefined;
  return readFile(path).then(plainText, (error: unknown) => {
    throw new OperatorError(`Cannot read the certificate file ${path} (${codeOf(error)}).`);
  });
}
