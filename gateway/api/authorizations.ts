import { z } from 'zod';
import type { Directory } from '../identity/directory.js';
import type { LazyAuthorizationServer } from '../oauth/routes.js';
import { type ApiRoute, apiRoute } from './route.js';
import { atConsole } from './session.js';

const params = z.object({ id: z.string().regex(/^[\w-]{1,100}$/, 'expected the id of a request') });

/** What the consent page needs. */
export function authorizationRoutes(server: LazyAuthorizationServer, directory: Directory): ApiRoute[] {
  return [
    apiRoute({
      method: 'GET',
      path: '/authorizations/:id',
      summary: 'Send a browser to the consent page',
      access: 'public',
      params,
      handle: ({ params: { id }, reply }) => reply.redirect(`/admin/#/consent/${id}`, 303),
    }),
    apiRoute({
      method: 'GET',
      path: '/authorizations/:id/request',
      summary: 'Say what an OAuth client asks for, to the browser that it opened',
      access: 'signed-in',
      params,
      handle: async ({ params: { id }, reply }) => (await server()).describe(id, reply),
    }),
    apiRoute({
      method: 'POST',
      path: '/authorizations/:id/decision',
      summary: 'Let an OAuth client in, or turn it away, from the console',
      access: 'signed-in',
      params,
      body: z.strictObject({ allow: z.boolean() }),
      async handle({ params: { id }, body, principal, reply }) {
        const user = atConsole(directory, principal());
        return { location: await (await server()).decide(id, user, body.allow, reply) };
      },
    }),
  ];
}
