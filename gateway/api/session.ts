import { z } from 'zod';
import type { SignedInUser } from '../../core/model/api.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import type { User } from '../identity/principal.js';
import { SESSION_COOKIE, UnauthorizedError } from './plugin.js';
import { ADMINS, type ApiRoute, apiRoute } from './route.js';

/** The code sits in the fragment, which browsers send to no server and no log. */
export async function signInLink(directory: Directory, user: User, publicUrl: string): Promise<string> {
  const { token } = await directory.issue(user, 'sign-in');
  return `${publicUrl}/admin/#/sign-in?code=${token}`;
}

export function sessionRoutes(directory: Directory, audit: Audit, publicUrl: () => string): ApiRoute[] {
  const cookie = { path: '/api/v1', httpOnly: true, sameSite: 'strict' } as const;
  const shown = ({ name, roles }: User): SignedInUser => ({ name, roles });
  return [
    apiRoute({
      method: 'POST',
      path: '/sign-in-links',
      summary: 'Make a one-time link that signs a user in to the console',
      access: ADMINS,
      body: z.strictObject({ user: z.string().optional() }),
      async handle({ body, principal }) {
        const user = body.user === undefined ? principal().user : directory.userNamed(body.user);
        const change = {
          action: 'sign-in-link.create',
          actor: principal().user,
          before: undefined,
          after: { user: user.name },
        } as const;
        return { link: await audit.change(change, () => signInLink(directory, user, publicUrl())) };
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/session',
      summary: "Exchange a link's code for a console cookie",
      access: 'public',
      body: z.strictObject({ code: z.string() }),
      async handle({ body, reply }) {
        const holder = directory.authenticate(body.code, 'sign-in');
        if (!holder || !(await directory.revoke(holder.tokenId))) {
          throw new UnauthorizedError(
            'This link was used before or has expired. Make a new one with: gatehouse sign-in',
          );
        }
        await audit.record({
          action: 'login.succeeded',
          actor: holder.user,
          details: { address: reply.request.ip },
        });
        const { token } = await directory.issue(holder.user, 'console');
        reply.setCookie(SESSION_COOKIE, token, { ...cookie, secure: publicUrl().startsWith('https:') });
        return shown(holder.user);
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/session',
      summary: 'Say who is calling',
      access: 'signed-in',
      handle: ({ principal }) => shown(principal().user),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/session',
      summary: 'Sign out of the console',
      access: 'signed-in',
      async handle({ reply }) {
        const session = directory.authenticate(reply.request.cookies[SESSION_COOKIE], 'console');
        if (session) await directory.revoke(session.tokenId);
        reply.clearCookie(SESSION_COOKIE, cookie);
      },
    }),
  ];
}
