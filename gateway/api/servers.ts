import { z } from 'zod';
import { NotFoundError, OperatorError } from '../../core/model/errors.js';
import { serverNameSchema, serverSpecSchema } from '../../core/model/server.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import type { Audit } from '../audit/audit.js';
import type { PolicyStore } from '../policy/policy-store.js';
import { shownSource } from '../servers/entry-on-record.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { statusOf } from '../servers/status.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';
import { forgetSwitches, toolAccessRoutes } from './tool-access.js';

export function serverRoutes(registry: ServerRegistry, audit: Audit, policies: PolicyStore): ApiRoute[] {
  const operation = (
    name: 'restart' | 'upgrade' | 'rescan',
    summary: string,
    run: (server: ManagedServer) => Promise<void>,
  ): ApiRoute =>
    apiRoute({
      method: 'POST',
      path: `/servers/:name/${name}`,
      summary,
      access: ADMINS,
      params: byName,
      async handle({ params, principal }) {
        const server = registry.named(params.name);
        const before = { version: server.provisioner.installation?.version };
        await audit.change(
          { action: `server.${name}`, actor: principal().user, server, before, after: undefined },
          () => run(server),
        );
        return statusOf(server);
      },
    });
  const switchTo = (verb: 'enable' | 'disable', summary: string): ApiRoute =>
    apiRoute({
      method: 'POST',
      path: `/servers/:name/${verb}`,
      summary,
      access: ADMINS,
      params: byName,
      handle: ({ params, principal }) =>
        registry.exclusively(params.name, async (server) =>
          statusOf(await registry.editor.setEnabled(server, verb === 'enable', principal().user)),
        ),
    });
  return [
    apiRoute({
      method: 'GET',
      path: '/servers',
      summary: 'List the installed servers',
      access: READERS,
      handle: () => registry.installed().map(statusOf),
    }),
    apiRoute({
      method: 'POST',
      path: '/servers',
      summary:
        'Add a server. It is set up in the background, and reached by clients only while it is enabled',
      access: ADMINS,
      body: z.strictObject({
        name: serverNameSchema,
        entry: serverSpecSchema,
        enabled: z.boolean().default(true),
      }),
      handle: async ({ body, principal }) =>
        statusOf(await registry.add(body.name, body.entry, principal().user, { enabled: body.enabled })),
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
      handle: ({ params, principal }) =>
        registry.exclusively(params.name, async (server) => {
          await registry.remove(server, principal().user);
          await forgetSwitches(policies, server.name, principal().user);
        }),
    }),
    apiRoute({
      method: 'GET',
      path: '/servers/:name/entry',
      summary: "Read a server's entry and its revision. Values that may be secrets are withheld",
      access: READERS,
      params: byName,
      handle: ({ params }) => registry.exclusively(params.name, (server) => registry.editor.entryOf(server)),
    }),
    apiRoute({
      method: 'PUT',
      path: '/servers/:name/entry',
      summary: "Replace a server's entry and set it up again. A withheld value that is sent back is kept",
      access: ADMINS,
      params: byName,
      body: z.strictObject({ entry: serverSpecSchema, revision: z.int() }),
      handle: ({ params, body, principal }) =>
        registry.exclusively(params.name, async (server) =>
          registry.editor.entryOf(await registry.editor.edit(server, body, principal().user)),
        ),
    }),
    ...toolAccessRoutes(registry, policies),
    switchTo('enable', 'Let clients reach a server'),
    switchTo('disable', 'Hide a server from clients and end its calls. It stays installed'),
    operation('restart', "End a server's processes and list its tools again", (server) =>
      registry.restart(server),
    ),
    operation('upgrade', "Install the newest version that the server's entry allows", upgrade),
    operation('rescan', 'Scan a server again, in the background', ({ scores, provisioner }) =>
      scores.request(provisioner.installation, provisioner.survey, 'demand'),
    ),
    apiRoute({
      method: 'GET',
      path: '/servers/:name/scan',
      summary: "Read a server's latest scan: both scores, vulnerabilities, start test and lint",
      access: READERS,
      params: byName,
      handle({ params }) {
        const server = registry.named(params.name);
        if (!server.scan) throw new NotFoundError(`"${server.name}" has not been scanned yet.`);
        return { ...server.scan, source: shownSource(server.spec) };
      },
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
  ];
}

async function upgrade(server: ManagedServer): Promise<void> {
  await server.upgrade().catch((error: unknown) => {
    if (!(error instanceof UpstreamError)) throw error;
    throw new OperatorError(
      `The new version ${error.message}, so the old one stays. See: gatehouse server logs ${server.name}`,
    );
  });
}
