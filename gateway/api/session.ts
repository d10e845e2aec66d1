import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ConflictError, ForbiddenError } from '../../core/model/errors.js';
import type { Account } from '../../core/model/identity.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import { givenPasswordSchema, type Passwords } from '../identity/passwords.js';
import { type Principal, type User, whyInactive } from '../identity/principal.js';
import { consoleCookie } from './console-cookie.js';
import { SignInError } from './plugin.js';
import { ADMINS, type ApiRoute, apiRoute } from './route.js';

export interface SessionOptions {
  readonly directory: Directory;
  readonly audit: Audit;
  readonly publicUrl: () => string;
}

/** The code sits in the fragment, which browsers send to no server and no log. */
export async function signInLink(directory: Directory, user: User, publicUrl: string): Promise<string> {
  const { token } = await directory.issue(user, 'sign-in');
  return `${publicUrl}/admin/#/sign-in?code=${token}`;
}

/** Gives the browser a new cookie, once that is on record. */
export async function startSession(
  { directory, audit, publicUrl }: SessionOptions,
  { id }: User,
  method: 'link' | 'password' | 'single-sign-on',
  reply: FastifyReply,
  proofHolds: () => boolean = () => true,
): Promise<Account> {
  const user = directory.users.person(id);
  if (user.state !== 'active') throw new ForbiddenError(whyInactive(user));
  await audit.record({
    action: 'login.succeeded',
    actor: user,
    details: { address: reply.request.ip, method },
  });
  const { id: sessionId, token } = await directory.issue(user, 'console');
  // This reads the user afresh. A change that comes any later finds the session, and ends it.
  await directory.users.note(id, { lastSignInAt: new Date() });
  if (directory.wasRevoked(sessionId) || !proofHolds()) {
    await directory.revoke(sessionId);
    throw new SignInError('Your account was changed while you signed in. Try again.');
  }
  const { name, options } = consoleCookie(publicUrl());
  reply.setCookie(name, token, options);
  return accountOf(directory, user);
}

/** For what makes a new way in. A token that could do that would never really expire. */
export function atConsole(directory: Directory, { user, tokenId }: Principal): User {
  if (directory.find(tokenId)?.kind === 'console') return user;
  throw new ForbiddenError('A token cannot do this. Sign in to the console.');
}

function accountOf({ users, settings }: Directory, { id, name, groups, roles }: User): Account {
  const { outside, hasPassword } = users.record(id);
  const password = outside || !settings.passwords ? 'none' : hasPassword ? 'set' : 'unset';
  return { id, name, groups, roles, password };
}

function passwordSignInRoute(options: SessionOptions, passwords: Passwords): ApiRoute {
  return apiRoute({
    method: 'POST',
    path: '/session/password',
    summary: 'Exchange a name and password for a console cookie',
    access: 'public',
    body: z.strictObject({ user: z.string().max(1000).trim(), password: givenPasswordSchema }),
    async handle({ body, reply }) {
      if (!options.directory.settings.passwords) throw new ForbiddenError('Passwords are turned off here.');
      const proof = await passwords.check(body.user, body.password, reply.request.ip);
      if (!proof) throw new SignInError('The name or the password is wrong.');
      return startSession(options, proof.user, 'password', reply, proof.holds);
    },
  });
}

export function sessionRoutes(options: SessionOptions, passwords: Passwords): ApiRoute[] {
  const { directory, audit, publicUrl } = options;
  return [
    passwordSignInRoute(options, passwords),
    apiRoute({
      method: 'POST',
      path: '/sign-in-links',
      summary: 'Make a one-time link that signs a user in to the console',
      access: ADMINS,
      body: z.strictObject({ user: z.string().optional() }),
      async handle({ body, principal }) {
        const user = directory.userNamed(body.user ?? principal().user.name);
        if (user.state !== 'active')
          throw new ConflictError(`The user ${user.name} is ${user.state}, and so cannot sign in.`);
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
          throw new SignInError(
            'This link was used before or has expired. Make a new one with: gatehouse sign-in',
          );
        }
        return startSession(options, holder.user, 'link', reply);
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/session',
      summary: 'Say who is calling',
      access: 'signed-in',
      handle: ({ principal }) => accountOf(directory, principal().user),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/session',
      summary: 'Sign out of the console',
      access: 'signed-in',
      async handle({ reply }) {
        const cookie = consoleCookie(publicUrl());
        const session = directory.authenticate(reply.request.cookies[cookie.name], 'console');
        if (session) await directory.revoke(session.tokenId);
        reply.clearCookie(cookie.name, cookie.options);
      },
    }),
  ];
}
