import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { parseInput } from '../../core/config/validate.js';
import { asArray } from '../../core/json/value.js';
import { InputError, NotFoundError } from '../../core/model/errors.js';
import { NEWEST_SCHEMA_DATE, schemaUrl } from '../../core/server-json/schema-dates.js';
import { LIST_KINDS } from '../../core/upstream/lists.js';
import type { Catalogue } from '../calls/catalogue.js';
import { type Installed, Scope } from '../calls/scope.js';
import type { Principal } from '../identity/principal.js';
import { authenticate, type AuthenticationOptions } from '../mcp/authenticate.js';
import type { ManagedServer } from '../servers/managed-server.js';
import { Sightings } from './sightings.js';

const OFFICIAL = 'io.modelcontextprotocol.registry/official';
const NAMESPACE = 'local.gatehouse';
/** A server.json must have a version, and only an installed package has one of its own. */
const NO_VERSION = '0.0.0';

export interface OwnRegistryOptions extends AuthenticationOptions, Installed {
  readonly catalogue: Catalogue;
  readonly publicUrl: () => string;
}

interface Row {
  readonly server: { readonly name: string; readonly version: string; readonly [member: string]: unknown };
  readonly _meta: { readonly [OFFICIAL]: { status: 'active'; isLatest: true; updatedAt: Date } };
}

const querySchema = z.object({
  limit: z.coerce.number().int().min(1).max(100).default(30),
  cursor: z.string().default(''),
  search: z.string().toLowerCase().default(''),
  version: z.string().default('latest'),
  updated_since: z.iso
    .datetime({ offset: true, error: 'expected a time such as 2026-01-31T12:00:00Z' })
    .optional(),
});

/** The servers that a caller may use, in the official registry's API, so that an editor can list them. */
export async function ownRegistryRoutes(app: FastifyInstance, options: OwnRegistryOptions): Promise<void> {
  const { registry, publicUrl } = options;
  const sightings = new Sightings();
  const hasVersion = ({ server }: Row, version: string): boolean =>
    version === 'latest' || server.version === version;
  const rowsFor = async (principal: Principal): Promise<Row[]> => {
    const servers = registry.all();
    const usable = await Promise.all(servers.map((server) => mayUse(principal, server, options)));
    const shown = servers
      .filter((_, index) => usable[index])
      .map((server) => serverJsonOf(server, publicUrl()));
    return sightings.date(principal.tokenId, shown, new Date()).map(({ row, since }) => ({
      server: row,
      _meta: { [OFFICIAL]: { status: 'active', isLatest: true, updatedAt: since } },
    }));
  };
  const serve = (path: string, answer: (rows: Row[], request: FastifyRequest) => object): void => {
    app.get(`/v0.1/servers${path}`, async (request, reply) => {
      const principal = await authenticate(options, request, reply.header('cache-control', 'no-store'));
      if (!principal) return reply;
      try {
        return answer(await rowsFor(principal), request);
      } catch (error) {
        if (!(error instanceof InputError || error instanceof NotFoundError)) throw error;
        return reply.code(error instanceof InputError ? 400 : 404).send({ error: error.message });
      }
    });
  };
  // A server that the caller may not use is answered for like one that does not exist.
  const named = (rows: Row[], { params }: FastifyRequest): Row => {
    const { name, version = 'latest' } = params as { name: string; version?: string };
    const row = rows.find((each) => each.server.name === name && hasVersion(each, version));
    if (!row) throw new NotFoundError('Server not found');
    return row;
  };

  serve('', (rows, request) => {
    const { limit, cursor, search, version, updated_since: since } = parseInput(querySchema, request.query);
    const isNew = ({ _meta }: Row): boolean => !since || _meta[OFFICIAL].updatedAt >= new Date(since);
    const rest = rows.filter(
      (row) =>
        row.server.name > cursor &&
        row.server.name.includes(search) &&
        hasVersion(row, version) &&
        isNew(row),
    );
    const servers = rest.slice(0, limit);
    const nextCursor = rest.length > limit ? servers.at(-1)?.server.name : undefined;
    return { servers, metadata: { count: servers.length, nextCursor } };
  });
  serve('/:name/versions', (rows, request) => ({ servers: [named(rows, request)], metadata: { count: 1 } }));
  serve('/:name/versions/:version', named);
}

/** Whether the server's own endpoint would list anything for this token. */
async function mayUse(
  principal: Principal,
  server: ManagedServer,
  options: OwnRegistryOptions,
): Promise<boolean> {
  const caller = {
    ...principal,
    era: 'legacy',
    facets: [],
    client: undefined,
    sessionId: undefined,
    logLevel: undefined,
  } as const;
  const scope = new Scope(
    options,
    { base: `/servers/${server.name}`, only: server, mode: 'full' },
    principal.servers,
  );
  for (const kind of LIST_KINDS) {
    const reply = await options.catalogue.list(kind, {}, { caller, scope });
    if (asArray(reply.result?.[kind])?.length) return true;
  }
  return false;
}

/** It leads to the gateway, and tells nothing of where the server runs or what it is given. */
function serverJsonOf({ name, spec, provisioner }: ManagedServer, publicUrl: string): Row['server'] {
  const token = { description: 'An mcp token for this gateway', isSecret: true, isRequired: true };
  const headers = [{ name: 'Authorization', value: 'Bearer {token}', variables: { token } }];
  const version = (spec.npm ?? spec.pypi) === undefined ? undefined : provisioner.installation?.version;
  return {
    $schema: schemaUrl(NEWEST_SCHEMA_DATE),
    name: `${NAMESPACE}/${name}`,
    title: name,
    description: `The server "${name}", through Gatehouse`,
    version: version ?? NO_VERSION,
    remotes: [{ type: 'streamable-http', url: `${publicUrl}/servers/${name}/mcp`, headers }],
  };
}
