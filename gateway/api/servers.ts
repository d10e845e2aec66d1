import { z } from 'zod';
import type { ServerHosts, ServerStatus } from '../../core/model/api.js';
import { egressGrantSchema } from '../../core/model/egress.js';
import { NotFoundError, OperatorError } from '../../core/model/errors.js';
import { serverNameSchema, serverSpecSchema } from '../../core/model/server.js';
import { quoted } from '../../core/text/printable.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import type { EgressLog } from '../audit/egress-log.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { statusOf } from '../servers/status.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const byHost = byName.extend({ host: egressGrantSchema });

export function serverRoutes(registry: ServerRegistry, egress: EgressLog): ApiRoute[] {
  const hostsOf = async (server: ManagedServer): Promise<ServerHosts> => ({
    granted: server.egress,
    attempts: await egress.hostsOf(server.id),
  });
  return [
    apiRoute({
      method: 'GET',
      path: '/servers',
      summary: 'List the installed servers',
      access: READERS,
      handle: () => registry.all().map(statusOf),
    }),
    apiRoute({
      method: 'POST',
      path: '/servers',
      summary: 'Add a server. It is set up in the background',
      access: ADMINS,
      body: z.strictObject({ name: serverNameSchema, entry: serverSpecSchema }),
      handle: async ({ body }) => statusOf(await registry.add(body.name, body.entry)),
    }),
    apiRoute({
      method: 'GET',
      path: '/servers/:name',
      summary: "Read one server's status",
      access: READERS,
      params: byName,
      handle: ({ params }) => statusOf(registry.named(params.name)),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/servers/:name',
      summary: 'Remove a server and its install. Its calls stay on record',
      access: ADMINS,
      params: byName,
      handle: ({ params }) => registry.remove(params.name),
    }),
    apiRoute({
      method: 'POST',
      path: '/servers/:name/restart',
      summary: "End a server's processes and list its tools again",
      access: ADMINS,
      params: byName,
      async handle({ params }) {
        const server = registry.named(params.name);
        await server.restart();
        return statusOf(server);
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/servers/:name/upgrade',
      summary: "Install the newest version that the server's entry allows",
      access: ADMINS,
      params: byName,
      handle: ({ params }) => upgrade(registry.named(params.name)),
    }),
    apiRoute({
      method: 'GET',
      path: '/servers/:name/logs',
      summary: "Read a server's recent output",
      access: ADMINS,
      params: byName,
      query: z.strictObject({ after: z.coerce.number().int().min(0).default(0) }),
      handle: ({ params, query }) => registry.named(params.name).output.linesAfter(query.after),
    }),
    apiRoute({
      method: 'GET',
      path: '/servers/:name/hosts',
      summary: 'List the hosts that a server may reach, and those it tried',
      access: READERS,
      params: byName,
      handle: ({ params }) => hostsOf(registry.named(params.name)),
    }),
    apiRoute({
      method: 'PUT',
      path: '/servers/:name/hosts/:host',
      summary: 'Let a server reach a host',
      access: ADMINS,
      params: byHost,
      async handle({ params }) {
        const server = registry.named(params.name);
        await registry.setGrants(server, [...server.grants, params.host]);
        return hostsOf(server);
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: '/servers/:name/hosts/:host',
      summary: 'Take such a grant back',
      access: ADMINS,
      params: byHost,
      async handle({ params }) {
        const server = registry.named(params.name);
        if (!server.egress.includes(params.host))
          throw new NotFoundError(`"${server.name}" has no grant for ${quoted(params.host)}.`);
        await registry.setGrants(
          server,
          server.grants.filter((host) => host !== params.host),
        );
        return hostsOf(server);
      },
    }),
  ];
}

async function upgrade(server: ManagedServer): Promise<ServerStatus> {
  await server.upgrade().catch((error: unknown) => {
    if (!(error instanceof UpstreamError)) throw error;
    throw new OperatorError(
      `The new version ${error.message}, so the old one stays. See: gatehouse server logs ${server.name}`,
    );
  });
  return statusOf(server);
}
