import type { HostActivity, ServerHosts } from '../../core/model/api.js';
import { egressGrantSchema, parseEgressGrant } from '../../core/model/egress.js';
import { NotFoundError } from '../../core/model/errors.js';
import type { BlockedHost, ManagedHosts } from '../../core/model/server-admin.js';
import { isListed } from '../../core/sandbox/egress/grants.js';
import { quoted } from '../../core/text/printable.js';
import type { Audit } from '../audit/audit.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const DAY_MS = 86_400_000;

const byHost = byName.extend({ host: egressGrantSchema });

export function hostRoutes(registry: ServerRegistry, audit: Audit): ApiRoute[] {
  const hostsOf = async (server: ManagedServer): Promise<ManagedHosts> => ({
    managedBy: server.spec.egress.length > 0 ? 'config' : 'api',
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
      handle: ({ params, principal }) =>
        registry.exclusively(params.name, async (server) => {
          await registry.editor.setGrants(server, [...server.grants, params.host], principal().user);
          return hostsOf(server);
        }),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/servers/:name/hosts/:host',
      summary: 'Take such a grant back',
      access: ADMINS,
      params: byHost,
      handle: ({ params: { name, host }, principal }) =>
        registry.exclusively(name, async (server) => {
          if (!server.egress.includes(host))
            throw new NotFoundError(`"${name}" has no grant for ${quoted(host)}.`);
          await registry.editor.setGrants(
            server,
            server.grants.filter((grant) => grant !== host),
            principal().user,
          );
          return hostsOf(server);
        }),
    }),
    apiRoute({
      method: 'GET',
      path: '/blocked-hosts',
      summary: 'List the hosts that any server was refused in the last day, and still would be',
      access: READERS,
      async handle() {
        const blocked: BlockedHost[] = [];
        for (const server of registry.installed().filter(({ isSandboxed }) => isSandboxed))
          blocked.push(
            ...stillBlocked(await hostsOf(server)).map((attempt) => ({ ...attempt, server: server.name })),
          );
        return blocked;
      },
    }),
  ];
}

function stillBlocked({ granted, attempts }: ServerHosts): HostActivity[] {
  const grants = granted.map(parseEgressGrant);
  return attempts.filter(
    ({ host, port, lastAddress, lastAttempt, lastReason }) =>
      lastReason !== null &&
      Date.now() - new Date(lastAttempt).getTime() < DAY_MS &&
      (lastReason === 'gateway-address' || !isListed(grants, lastAddress ?? host, port)),
  );
}
