import type { IncomingMessage, ServerResponse } from 'node:http';
import type { NpmConfig } from '../../net/npm-config.js';
import type { Mirror } from '../egress/network.js';
import {
  fetchFromRegistry,
  passFile,
  readDocument,
  RegistryError,
  type RegistryResponse,
  splitCredentials,
} from './registry-client.js';

const PACKAGE_PATH = /^\/((?:(@[\w~][\w.~-]*)\/)?[\w~][\w.~-]*)(\/-\/[\w~][\w.+~-]*\.tgz)?$/;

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
  readonly #signal: AbortSignal;
  /** Tarballs that their registry keeps somewhere other than the customary path. */
  readonly #elsewhere = new Map<string, URL>();

  constructor(host: string, config: NpmConfig, signal: AbortSignal) {
    this.host = host;
    this.#config = config;
    this.#signal = signal;
  }

  async serve(encodedPath: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = decodeURIComponent(encodedPath);
    const [, name, scope, tarball] = PACKAGE_PATH.exec(path) ?? [];
    if (name === undefined || request.method !== 'GET')
      throw new RegistryError(404, 'only packages are served');
    const scoped = scope === undefined ? undefined : this.#config[`@${scope.slice(1)}:registry`];
    const { base, headers } = splitCredentials(scoped ?? this.#config.registry);
    const get = (url: URL, accept: string): Promise<RegistryResponse> =>
      fetchFromRegistry(
        url,
        { ...this.#config, registry: base.href, headers: { ...headers, accept } },
        this.#signal,
      );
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
}
