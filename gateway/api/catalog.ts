import { z } from 'zod';
import {
  type Catalog,
  catalogQuerySchema,
  crawlRequestSchema,
  proposalRequestSchema,
} from '../../core/model/catalog.js';
import { artifactPageSchema } from '../../core/model/crawl.js';
import type { Audit } from '../audit/audit.js';
import { ADMINS, type ApiRoute, apiRoute, byId, READERS } from './route.js';

export function catalogRoutes(catalog: Catalog, audit: Audit): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/catalog/entries',
      summary: 'Search the catalog',
      access: READERS,
      query: catalogQuerySchema,
      handle: async ({ query }) => (await catalog.desk()).search(query),
    }),
    apiRoute({
      method: 'GET',
      path: '/catalog/entries/:id',
      summary: "Read one entry, by id or name, with its scores, versions and each source's claims",
      access: READERS,
      params: z.object({ id: z.string() }),
      handle: async ({ params }) => (await catalog.desk()).open(params.id),
    }),
    apiRoute({
      method: 'POST',
      path: '/catalog/proposal',
      summary: "Build a server's entry from a catalog entry or a server.json. Nothing is added",
      access: ADMINS,
      body: proposalRequestSchema,
      handle: async ({ body }) => (await catalog.desk()).propose(body),
    }),
    apiRoute({
      method: 'GET',
      path: '/catalog/sources',
      summary: 'List the sources, and how many servers each has given',
      access: READERS,
      handle: async () => (await catalog.desk()).sources(),
    }),
    apiRoute({
      method: 'POST',
      path: '/catalog/crawls',
      summary: 'Crawl and import, in the background',
      access: ADMINS,
      body: crawlRequestSchema,
      handle: ({ body, principal }) =>
        audit.change(
          { action: 'catalog.crawl', actor: principal().user, before: undefined, after: body },
          async () => (await catalog.desk()).crawl(body),
        ),
    }),
    apiRoute({
      method: 'POST',
      path: '/catalog/uploads',
      summary: 'Begin the upload of an artifact',
      access: ADMINS,
      handle: async () => (await catalog.desk()).beginUpload(),
    }),
    apiRoute({
      method: 'POST',
      path: '/catalog/uploads/:id/pages',
      summary: 'Add a page to an upload',
      access: ADMINS,
      params: byId,
      body: artifactPageSchema,
      handle: async ({ params, body }) => (await catalog.desk()).upload(params.id, body),
    }),
    apiRoute({
      method: 'POST',
      path: '/catalog/uploads/:id/import',
      summary: 'End an upload, and import it in the background',
      access: ADMINS,
      params: byId,
      body: z.strictObject({ file: z.string().max(500).optional() }),
      handle: ({ params, body, principal }) =>
        audit.change(
          {
            action: 'catalog.import',
            actor: principal().user,
            before: undefined,
            after: { run: params.id, ...body },
          },
          async () => (await catalog.desk()).endUpload(params.id),
        ),
    }),
    apiRoute({
      method: 'GET',
      path: '/catalog/runs',
      summary: 'List the latest crawls and imports, newest first',
      access: READERS,
      handle: async () => (await catalog.desk()).runs(),
    }),
    apiRoute({
      method: 'GET',
      path: '/catalog/runs/:id',
      summary: 'Read how a crawl or an import stands',
      access: READERS,
      params: byId,
      handle: async ({ params }) => (await catalog.desk()).run(params.id),
    }),
  ];
}
