import pLimit from 'p-limit';
import { z } from 'zod';
import { CLIENTS } from '../../core/client-configs/clients.js';
import { ENTRY_NAME, snippetFor, TOKEN_PLACEHOLDER } from '../../core/client-configs/connect/snippet.js';
import { type Drafts, draftSchema } from '../../core/client-configs/import/draft.js';
import { withHostsAllowed } from '../../core/client-configs/import/plan.js';
import type { ConnectSnippets } from '../../core/model/client-configs.js';
import { InputError } from '../../core/model/errors.js';
import { type ImportContext, ServerImport } from '../servers/server-import.js';
import { ADMINS, type ApiRoute, apiRoute } from './route.js';

const importSchema = z
  .strictObject({
    /** A client's settings as they were pasted. */
    text: z.string().optional(),
    /** Values for the variables that the text leaves open. */
    variables: z.record(z.string(), z.string()).default({}),
    /** In place of `text`: what `gatehouse import` made of the files on its own computer. */
    drafts: z.array(draftSchema).optional(),
    only: z.array(z.string()).optional(),
    allowHosts: z.boolean().default(false),
    enabled: z.boolean().default(true),
  })
  .refine(({ text, drafts }) => (text === undefined) !== (drafts === undefined), 'give "text" or "drafts"');

const snippetQuery = z.strictObject({
  path: z
    .string()
    .regex(
      /^(\/(servers|toolsets)\/[a-z][a-z0-9-]*)?\/mcp(\?mode=(compact|full))?$/,
      'expected /mcp, /servers/NAME/mcp or /toolsets/NAME/mcp, with ?mode=compact if wanted',
    )
    .default('/mcp'),
  auth: z.enum(['token', 'oauth']).default('token'),
});

/** Moving in: servers out of a client's settings, and the gateway into them. */
export function clientConfigRoutes(context: ImportContext): ApiRoute[] {
  const oneAtATime = pLimit(1);
  const importRoute = (path: string, summary: string, applies: boolean): ApiRoute =>
    apiRoute({
      method: 'POST',
      path,
      summary,
      access: ADMINS,
      body: importSchema,
      async handle({ body: { text, variables, drafts: given = [], allowHosts, only, enabled }, principal }) {
        const { drafts, skipped } =
          text === undefined ? { drafts: given, skipped: [] } : await readPasted(text, variables);
        const run = new ServerImport(context, { only, enabled, ...(applies && { actor: principal().user }) });
        return oneAtATime(() =>
          run.run({ drafts: allowHosts ? drafts.map(withHostsAllowed) : drafts, skipped }),
        );
      },
    });
  return [
    importRoute('/import/plan', "Show what importing a client's settings would do", false),
    importRoute('/import', "Add the servers in a client's settings, and store their secrets", true),
    apiRoute({
      method: 'GET',
      path: '/connect',
      summary: 'Get the settings by which each client uses this gateway',
      access: 'signed-in',
      query: snippetQuery,
      handle({ query: { path, auth } }): ConnectSnippets {
        const url = context.publicUrl() + path;
        const token = auth === 'token' ? TOKEN_PLACEHOLDER : undefined;
        const link = { name: ENTRY_NAME, url, token, program: ['gatehouse'] } as const;
        return {
          url,
          tokenPlaceholder: token ?? null,
          snippets: CLIENTS.map((client) => snippetFor(client, link)),
        };
      },
    }),
  ];
}

/** A pasted text gets nothing of this machine: neither its variables nor its files. */
async function readPasted(text: string, variables: Readonly<Record<string, string>>): Promise<Drafts> {
  const { draftsOf, findEntries } = await import('../../core/client-configs/import/read-drafts.js');
  const entries = findEntries(text, 'The text', { variables });
  if (entries.length === 0) throw new InputError('The text lists no MCP servers.');
  return draftsOf(entries);
}
