import { createServer } from 'node:http';
import { once } from 'node:events';
import { until } from './gateway.js';

const OFFICIAL = 'io.modelcontextprotocol.registry/official';
export const PROVIDED = 'io.modelcontextprotocol.registry/publisher-provided';

export function npmPackage(identifier, version = '1.0.0', more = {}) {
  return { registryType: 'npm', identifier, version, transport: { type: 'stdio' }, ...more };
}

/** A row of /v0.1/servers. `official` goes into the registry's own block, and the rest into the server.json. */
export function row(name, { official = {}, version = '1.0.0', ...server } = {}) {
  const time = new Date(Date.now() - 3 * 86_400_000).toISOString().replace(/T.*/, 'T00:00:00Z');
  return {
    server: {
      $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
      name,
      description: 'Keeps notes',
      version,
      packages: [npmPackage(`example-${name.split('/').at(-1)}`, version)],
      ...server,
    },
    _meta: {
      [OFFICIAL]: { status: 'active', publishedAt: time, updatedAt: time, isLatest: true, ...official },
    },
  };
}

export function rows(count, prefix = 'com.example/server') {
  return Array.from({ length: count }, (_, index) => row(`${prefix}-${String(index).padStart(5, '0')}`));
}

/** As the official registry's documentation describes it: sorted by name, and with a cursor on every full page. */
function listing(all, query: URLSearchParams) {
  const keyOf = ({ server }) => `${server?.name}:${server?.version}`;
  const [limit, since] = [Number(query.get('limit') ?? 30), query.get('updated_since')];
  const servers = all
    .filter((each) => keyOf(each) > (query.get('cursor') ?? ''))
    .filter(({ _meta }) => since === null || Date.parse(_meta?.[OFFICIAL].updatedAt) > Date.parse(since))
    .filter(
      ({ _meta }) =>
        since !== null || query.get('include_deleted') === 'true' || _meta?.[OFFICIAL].status !== 'deleted',
    )
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))
    .slice(0, limit);
  return {
    servers,
    metadata: {
      count: servers.length,
      ...(servers.length === limit && { nextCursor: keyOf(servers.at(-1)) }),
    },
  };
}

/**
 * Stands in for a source, on loopback. It serves `rows` as a registry and `documents` by path.
 * An `intercept` that returns something truthy has answered in its place.
 */
export async function startSource(initial = []) {
  const source = {
    url: '',
    rows: initial,
    documents: new Map<string, unknown>(),
    intercept: undefined as undefined | ((url: URL, response) => unknown),
    requests: [] as { url: URL; method; headers; at: number }[],
    pages: () => source.requests.filter(({ url }) => url.pathname !== '/robots.txt'),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  const server = createServer(({ url: path = '', method, headers }, response) => {
    const url = new URL(path, source.url);
    source.requests.push({ url, method, headers, at: Date.now() });
    if (source.intercept?.(url, response)) return;
    const document =
      source.documents.get(url.pathname) ??
      (url.pathname === '/v0.1/servers' ? listing(source.rows, url.searchParams) : undefined);
    response
      .writeHead(document === undefined ? 404 : 200)
      .end(typeof document === 'string' ? document : JSON.stringify(document));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  source.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return source;
}

export function whenFinished(gateway, { id }) {
  return until('the run', async () => {
    const run = await gateway.api('GET', `/catalog/runs/${id}`);
    return run.finishedAt !== null && run;
  });
}

/** Imports rows as if `source` had served them, and returns the finished run. */
export async function seedCatalog(
  gateway,
  all,
  { source = 'official-registry', format = 'registry', ...page } = {},
) {
  const { id } = await gateway.api('POST', '/catalog/uploads');
  const observedAt = new Date().toISOString();
  await gateway.api('POST', `/catalog/uploads/${id}/pages`, {
    source,
    format,
    origin: 'test',
    observedAt,
    rows: all,
    ...page,
  });
  return whenFinished(gateway, await gateway.api('POST', `/catalog/uploads/${id}/import`));
}
