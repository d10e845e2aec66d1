import { z } from 'zod';
import type { ToolStatus } from '../../core/model/alerts.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import { RISK_CLASSES } from '../../core/model/policy.js';
import { quoted } from '../../core/text/printable.js';
import { didYouMean } from '../../core/text/suggest.js';
import { riskOf } from '../servers/hints.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import type { GivenClass } from '../servers/risk.js';
import { toolsOf, toolStatusOf } from '../servers/status.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const classesSchema = z.strictObject({
  acceptSuggestions: z.boolean().default(false),
  /** A null class takes an earlier one back. */
  classes: z.array(z.strictObject({ tool: z.string(), risk: z.enum(RISK_CLASSES).nullable() })).default([]),
});

export function toolRoutes(registry: ServerRegistry): ApiRoute[] {
  const listed = (server: ManagedServer): ToolStatus[] =>
    toolsOf(server).map((tool) => toolStatusOf(tool, server));
  return [
    apiRoute({
      method: 'GET',
      path: '/servers/:name/tools',
      summary: "List a server's tools, with their risk classes and suggestions",
      access: READERS,
      params: byName,
      handle: ({ params }) => listed(registry.named(params.name)),
    }),
    apiRoute({
      method: 'POST',
      path: '/servers/:name/classes',
      summary: "Set tools' risk classes, or accept the suggested ones",
      access: ADMINS,
      params: byName,
      body: classesSchema,
      handle: ({ params, body, principal }) =>
        registry.exclusively(params.name, async (server) => {
          await registry.editor.setClasses(server, withClasses(server, body), principal().user);
          return listed(server);
        }),
    }),
  ];
}

/**
 * A held tool's suggestion rests on text that nobody has accepted. And a name tells reads from the rest
 * well, but not writes from destruction. Neither is taken in bulk.
 */
function isSafeInBulk({ held, basis, suggested }: ToolStatus): boolean {
  return !held && !(basis === 'unannotated' && suggested === 'write');
}

function withClasses(
  server: ManagedServer,
  request: z.output<typeof classesSchema>,
): Map<string, GivenClass> {
  const tools = toolsOf(server);
  const suggested = (request.acceptSuggestions ? tools : [])
    .map((tool) => toolStatusOf(tool, server))
    .filter(isSafeInBulk)
    .flatMap(({ name, suggested: risk }) => (risk ? { tool: name, risk } : []));

  const classes = new Map(server.classes);
  for (const { tool: name, risk } of [...suggested, ...request.classes]) {
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool)
      throw new NotFoundError(
        `"${server.name}" has no tool named ${quoted(name)}.${didYouMean(
          name,
          tools.map((each) => each.name),
        )}`,
      );
    if (Object.hasOwn(server.spec.classes, name))
      throw new ConflictError(`The server's entry declares the class of ${quoted(name)}.`);
    if (risk === null) classes.delete(name);
    else classes.set(name, { risk, claimed: riskOf(tool.hints) });
  }
  return classes;
}
