import type { IncomingMessage, ServerResponse } from 'node:http';
import type { NpmConfig } from '../../net/npm-config.js';
import type { Mirror } from '../egress/network.js';
import {
  passFile,
  readDocument,
  RegistryClient,
  RegistryError,
  type RegistryResponse,
  splitCredentials,
} from './registry-client.js';

const PACKAGE_PATH = /^\/((?:(@[\w~][\w.~-]*)\/)?[\w~][\w.~-]*)(\/-\/[\w~][\w.+~-]*\.tgz)?$/;

/** The library's published types leave this out. */
interface NpmAuth {
  readonly getAuth: (
    url: string,
    options: object,
  ) => Record<'token' | 'auth' | 'cert' | 'key', string | null>;
}

interface Packument {
  readonly versions?: Record<string, { readonly dist?: { tarball?: string } }>;
}

/**
 * Shows the configured registries to npm as one that needs no credentials or certificates, so neither
 * enters the sandbox. It serves package listings and tarballs, and nothing else that a token could do.
 */
export class NpmMirror implements Mirror {
  readonly host: string;
  readonly #config: NpmConfig;
  readonly #client: RegistryClient;
  /** Tarballs that their registry keeps somewhere other than the customary path. */
  readonly #elsewhere = new Map<string, URL>();

  constructor(host: string, config: NpmConfig, hostEnv: NodeJS.ProcessEnv, signal: AbortSignal) {
    this.host = host;
    this.#config = config;
    const { proxy, noProxy } = config;
    const proxies = {
      ...(proxy && { http_proxy: proxy, https_proxy: proxy }),
      ...(noProxy && { no_proxy: noProxy }),
    };
    this.#client = new RegistryClient({ ...hostEnv, ...proxies }, signal);
  }

  async serve(encodedPath: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = decodeURIComponent(encodedPath);
    const [, name, scope, tarball] = PACKAGE_PATH.exec(path) ?? [];
    if (name === undefined || request.method !== 'GET')
      throw new RegistryError(404, 'only packages are served');
    const scoped = scope === undefined ? undefined : this.#config[`@${scope.slice(1)}:registry`];
    const registry = scoped ?? this.#config.registry;
    const { base } = splitCredentials(registry);
    const get = (url: URL, accept: string): Promise<RegistryResponse> => this.#get(registry, url, accept);
    const customary = (file: string): URL => new URL(`.${file}`, base);
    if (tarball !== undefined)
      return passFile(await get(this.#elsewhere.get(path) ?? customary(path), '*/*'), response);

    const listing = await get(
      customary(`/${name.replace('/', '%2f')}`),
      request.headers.accept ?? 'application/json',
    );
    const packument: Packument = JSON.parse(await readDocument(listing));
    for (const [version, { dist }] of Object.entries(packument.versions ?? {})) {
      if (dist?.tarball === undefined) continue;
      const file = `/${name}/-/${name.replace(/^@.*\//, '')}-${version}.tgz`;
      // A link to another host is not followed: mirrors often repeat the public registry's links.
      if (dist.tarball.startsWith(`${base.origin}/`) && dist.tarball !== base.href + file.slice(1))
        this.#elsewhere.set(file, new URL(dist.tarball));
      dist.tarball = `http://${this.host}${file}`;
    }
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(packument));
  }

  /** With the credentials that npm itself would pick for this URL. */
  async #get(registry: string, url: URL, accept: string): Promise<RegistryResponse> {
    const { base, headers } = splitCredentials(registry);
    const { getAuth } = (await import('npm-registry-fetch')).default as unknown as NpmAuth;
    const { token, auth, cert, key } = getAuth(url.href, { ...this.#config, registry: base.href });
    const { ca, strictSSL: rejectUnauthorized } = this.#config;
    return this.#client.get(url, {
      accept,
      authorization: token ? `Bearer ${token}` : auth ? `Basic ${auth}` : headers.authorization,
      tls: { ca, rejectUnauthorized, cert: cert ?? undefined, key: key ?? undefined },
    });
  }
}
