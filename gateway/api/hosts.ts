import type { ServerHosts } from '../../core/model/api.js';
import { egressGrantSchema } from '../../core/model/egress.js';
import { NotFoundError } from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const byHost = byName.extend({ host: egressGrantSchema });

export function hostRoutes(registry: ServerRegistry, audit: Audit): ApiRoute[] {
  const hostsOf = async (server: ManagedServer): Promise<ServerHosts> => ({
    granted: server.egress,
    attempts: await audit.egress.hostsOf(server.id),
  });
  return [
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
      async handle({ params, principal }) {
        const server = registry.named(params.name);
        await registry.setGrants(server, [...server.grants, params.host], principal().user);
        return hostsOf(server);
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: '/servers/:name/hosts/:host',
      summary: 'Take such a grant back',
      access: ADMINS,
      params: byHost,
      async handle({ params: { name, host }, principal }) {
        const server = registry.named(name);
        if (!server.egress.includes(host))
          throw new NotFoundError(`"${name}" has no grant for ${quoted(host)}.`);
        await registry.setGrants(
          server,
          server.grants.filter((grant) => grant !== host),
          principal().user,
        );
        return hostsOf(server);
      },
    }),
  ];
}
