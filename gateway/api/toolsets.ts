import { z } from 'zod';
import { NotFoundError } from '../../core/model/errors.js';
import {
  descriptionSchema,
  toolNameSchema,
  toolsetNameSchema,
  toolsetSpecSchema,
} from '../../core/model/toolsets.js';
import { type EstimateTokens, Overview, type OverviewParts } from '../toolsets/overview.js';
import { UNMADE } from '../toolsets/shelf.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const revisionSchema = z.int32().min(1);
const atRevision = z.strictObject({ revision: z.coerce.number().pipe(revisionSchema).optional() });

export function toolsetRoutes(
  parts: OverviewParts,
  estimate: EstimateTokens,
  publicUrl: () => string,
): ApiRoute[] {
  const overview = new Overview(parts, estimate, publicUrl);
  return [...managingRoutes(parts, overview), ...descriptionRoutes(parts, overview), ...costRoutes(overview)];
}

function managingRoutes({ curation: { toolsets } }: OverviewParts, overview: Overview): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/toolsets',
      summary: 'List the toolsets, with what each costs in tokens',
      access: READERS,
      handle: () => toolsets.all().map((toolset) => overview.statusOf(toolset)),
    }),
    apiRoute({
      method: 'POST',
      path: '/toolsets',
      summary: 'Make a toolset',
      access: ADMINS,
      body: z.strictObject({ name: toolsetNameSchema, entry: toolsetSpecSchema }),
      handle: async ({ body, principal }) =>
        overview.statusOf(await toolsets.save(body.name, body.entry, UNMADE, principal().user)),
    }),
    apiRoute({
      method: 'GET',
      path: '/toolsets/:name',
      summary: 'Read one toolset',
      access: READERS,
      params: byName,
      handle: ({ params }) => overview.statusOf(toolsets.named(params.name)),
    }),
    apiRoute({
      method: 'PUT',
      path: '/toolsets/:name',
      summary: "Replace a toolset's entry, unless it has changed since that revision",
      access: ADMINS,
      params: byName,
      body: z.strictObject({ entry: toolsetSpecSchema, revision: revisionSchema }),
      handle: async ({ params, body, principal }) =>
        overview.statusOf(await toolsets.save(params.name, body.entry, body.revision, principal().user)),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/toolsets/:name',
      summary: 'Remove a toolset, and end the sessions at its URL',
      access: ADMINS,
      params: byName,
      query: atRevision,
      handle: ({ params, query, principal }) =>
        toolsets.remove(params.name, query.revision, principal().user),
    }),
    apiRoute({
      method: 'POST',
      path: '/toolset-previews',
      summary: 'List the tools that an entry holds. Nothing is saved',
      access: READERS,
      body: z.strictObject({ entry: toolsetSpecSchema }),
      handle: ({ body }) => overview.preview(body.entry),
    }),
  ];
}

function descriptionRoutes({ curation: { descriptions } }: OverviewParts, overview: Overview): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/descriptions',
      summary: "List the descriptions that replace tools' own at every URL",
      access: READERS,
      handle: () => descriptions.all().map((description) => overview.descriptionOf(description)),
    }),
    apiRoute({
      method: 'PUT',
      path: '/descriptions/:name',
      summary: 'Replace the description of SERVER__TOOL. Leave the revision out the first time',
      access: ADMINS,
      params: z.object({ name: toolNameSchema }),
      body: z.strictObject({
        description: descriptionSchema,
        revision: z.int32().min(UNMADE).default(UNMADE),
      }),
      async handle({ params: { name }, body, principal }) {
        if (body.revision === UNMADE && !overview.toolNamed(name))
          throw new NotFoundError(overview.missing(name));
        return overview.descriptionOf(
          await descriptions.save(name, body.description, body.revision, principal().user),
        );
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: '/descriptions/:name',
      summary: "Go back to a tool's own description",
      access: ADMINS,
      params: byName,
      query: atRevision,
      handle: ({ params, query, principal }) =>
        descriptions.remove(params.name, query.revision, principal().user),
    }),
  ];
}

function costRoutes(overview: Overview): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/list-cost',
      summary: 'Estimate the tokens of the tool list at /mcp, in full and in compact mode',
      access: READERS,
      handle: () => overview.costOfEverything(),
    }),
    apiRoute({
      method: 'GET',
      path: '/me/list-cost',
      summary: 'Estimate the same for the tools that you may use',
      access: 'signed-in',
      handle: ({ principal }) => overview.costOfEverything(principal().user),
    }),
    apiRoute({
      method: 'GET',
      path: '/me/toolsets',
      summary: 'List the toolsets that hold a tool which you may use',
      access: 'signed-in',
      handle: ({ principal }) => overview.usableBy(principal().user),
    }),
  ];
}
