import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Packument = Record<string, unknown>;

export interface StandIn {
  readonly url: string;
  readonly requests: { path: string; authorization: string | undefined }[];
  close(): Promise<void>;
}

interface Release {
  readonly version?: string;
  readonly ageDays?: number;
  /** Fields of its package.json. `undefined` removes one. */
  readonly manifest?: Record<string, unknown>;
}

/** One recent release that raises no flag: Safety 100. */
export function healthyPackument(
  name: string,
  { version = '1.0.0', ageDays = 3, manifest }: Release = {},
): Packument {
  const released = new Date(Date.now() - ageDays * 86_400_000).toISOString();
  return {
    name,
    'dist-tags': { latest: version },
    time: { created: released, modified: released, [version]: released },
    versions: {
      [version]: {
        name,
        version,
        license: 'MIT',
        author: { name: 'Example Org' },
        repository: { type: 'git', url: 'git+https://example.com/server.git' },
        bin: { server: 'index.js' },
        ...manifest,
      },
    },
  };
}

/** Deprecated, abandoned, with no repository and no licence: Safety 20. */
export function riskyPackument(name: string, release: Release = {}): Packument {
  const manifest = {
    deprecated: 'No longer maintained.',
    repository: undefined,
    license: undefined,
    ...release.manifest,
  };
  return healthyPackument(name, { ageDays: 800, ...release, manifest });
}

/** A loopback server that notes what it was asked. */
export async function serveStandIn(answer: RequestListener): Promise<StandIn> {
  const requests: StandIn['requests'] = [];
  const server = createServer((request, response) => {
    requests.push({ path: request.url ?? '', authorization: request.headers.authorization });
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Stands in for an npm registry and for its download counter: use the one `url` for both endpoints. */
export function serveNpmMetadata(
  packages: Record<string, Packument>,
  weeklyDownloads: Record<string, number> = {},
): Promise<StandIn> {
  const documents = new Map<string, unknown>(Object.entries(packages));
  for (const [name, downloads] of Object.entries(weeklyDownloads))
    documents.set(`downloads/point/last-week/${name}`, { downloads, package: name });

  return serveStandIn((request, response) => {
    const document = documents.get(decodeURIComponent(request.url ?? '').slice(1));
    response.writeHead(document === undefined ? 404 : 200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(document ?? { error: 'Not found' }));
  });
}
