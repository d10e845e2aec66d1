import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { ConnectionStart, OwnConnection, ServerConnections } from '../../core/model/connections.js';
import {
  ConflictError,
  ForbiddenError,
  InputError,
  NotFoundError,
  OperatorError,
} from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import { ATTEMPT_SECONDS } from '../connections/attempts.js';
import type { Connections } from '../connections/connections.js';
import { failurePage } from '../connections/failure-page.js';
import { clientMetadata } from '../connections/own-urls.js';
import type { ServerAccess } from '../connections/server-access.js';
import { summaryOf } from '../connections/summaries.js';
import { hashOf, type User } from '../identity/principal.js';
import type { ManagedServer } from '../servers/managed-server.js';
import type { ServerRegistry } from '../servers/registry.js';
import { type Cookie, cookieAt } from './console-cookie.js';
import { ADMINS, type ApiRoute, apiRoute, byName, READERS } from './route.js';

const NOT_BEGUN_HERE =
  'This browser did not begin this connection, or began it more than ten minutes ago, or has finished it already.';

/** Accounts at remote servers. Their tokens never come out. */
export function connectionRoutes(connections: Connections, registry: ServerRegistry): ApiRoute[] {
  /** Lax, since the browser returns from another site, which the console's own cookie does not follow. */
  const cookieFor = (state: string): Cookie =>
    cookieAt(connections.publicUrl, `gatehouse_connect_${hashOf(state).slice(0, 8)}`, 'lax');

  /** An admin may connect a server before enabling it. */
  const visibleTo = ({ roles }: User): ManagedServer[] =>
    roles.includes('admin') ? registry.installed() : registry.all();

  const changeable = (name: string, user: User): ServerAccess => {
    const access = visibleTo(user).find((server) => server.name === name)?.access;
    if (!access) throw new NotFoundError(`There is no server named ${quoted(name)}.`);
    if (!access.mode) throw new ConflictError(`"${name}" does not use OAuth.`);
    if (mayChange(access, user)) return access;
    if (access.mode === 'shared')
      throw new ForbiddenError(`The account of "${name}" is shared, so this needs the admin role.`);
    throw new ConflictError(
      `"${name}" is called with the gateway's own credentials, so it has no account to connect.`,
    );
  };

  const finish = async (reply: FastifyReply): Promise<string> => {
    const { search, searchParams } = new URL(reply.request.url, connections.publicUrl);
    const state = searchParams.get('state') ?? '';
    const { name, options } = cookieFor(state);
    const secret = reply.request.cookies[name];
    const attempt = secret === undefined ? undefined : await connections.attempts.take(state, secret);
    if (!attempt) throw new InputError(NOT_BEGUN_HERE);
    reply.clearCookie(name, options);
    const server = registry.named(attempt.server.name);
    await connections.finish(server.access, attempt, search);
    await server.whenSettled();
    return server.name;
  };

  return [
    apiRoute({
      method: 'GET',
      path: '/connections',
      summary: 'List the servers that use OAuth, each with the account that your calls use',
      access: 'signed-in',
      handle({ principal }): OwnConnection[] {
        const { user } = principal();
        return visibleTo(user).flatMap(({ access }) => {
          if (!access.mode) return [];
          const summary = summaryOf(access, access.mode, access.accounts.get(access.ownerFor(user.id)));
          return { ...summary, mayChange: mayChange(access, user), link: access.link };
        });
      },
    }),
    apiRoute({
      method: 'POST',
      path: '/connections/:name',
      summary: "Begin to connect an account. The provider's page counts only with the cookie that this sets",
      access: 'signed-in',
      params: byName,
      async handle({ params, principal, reply }): Promise<ConnectionStart> {
        const { user } = principal();
        const access = changeable(params.name, user);
        const { origin = connections.publicUrl } = reply.request.headers;
        if (origin !== connections.publicUrl)
          throw new ConflictError(
            `The provider sends you back to ${connections.publicUrl}, so open the console there.`,
          );
        const { url, state, secret } = await connections.begin(access, user);
        const { name, options } = cookieFor(state);
        reply.setCookie(name, secret, { ...options, maxAge: ATTEMPT_SECONDS });
        return { url };
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/connections/callback',
      summary: 'Where a provider sends the browser back',
      access: 'public',
      async handle({ reply }) {
        reply.header('referrer-policy', 'no-referrer');
        try {
          reply.header('location', `/admin/#/connect?connected=${await finish(reply)}`).code(303);
          return '';
        } catch (error) {
          if (!(error instanceof OperatorError)) throw error;
          return failurePage(reply, error.message);
        }
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/connections/client.json',
      summary: 'Describe the gateway to a provider, as a client ID metadata document',
      access: 'public',
      handle: () => ({ client_id: connections.urls.clientDocument, ...clientMetadata(connections.urls) }),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/connections/:name',
      summary: 'Drop your account at a server or, as an admin, its shared one',
      access: 'signed-in',
      params: byName,
      async handle({ params: { name }, principal }) {
        const { user } = principal();
        const access = changeable(name, user);
        const account = access.accounts.get(access.ownerFor(user.id));
        if (!account) throw new NotFoundError(`There is no connection to "${name}" to drop.`);
        await connections.drop(access, account, user);
      },
    }),
    apiRoute({
      method: 'GET',
      path: '/servers/:name/connections',
      summary: 'List the accounts that are connected to a server',
      access: READERS,
      params: byName,
      handle({ params }): ServerConnections {
        const { access } = registry.named(params.name);
        const { mode = null } = access;
        const accounts = mode === 'client-credentials' ? [undefined] : [...access.accounts.values()];
        return {
          mode,
          redirectUri: connections.urls.callback,
          connections: mode ? accounts.map((account) => summaryOf(access, mode, account)) : [],
        };
      },
    }),
    apiRoute({
      method: 'DELETE',
      path: '/servers/:name/connections/:user',
      summary: 'Drop the account that a user has connected',
      access: ADMINS,
      params: byName.extend({ user: z.string().normalize('NFC') }),
      async handle({ params: { name, user }, principal }) {
        const { access } = registry.named(name);
        const account = [...access.accounts.values()].find(({ stored }) => stored.userName === user);
        if (!account) throw new NotFoundError(`${quoted(user)} has no connection to "${name}".`);
        await connections.drop(access, account, principal().user);
      },
    }),
  ];
}

function mayChange({ mode }: ServerAccess, { roles }: User): boolean {
  return mode === 'per-user' || (mode === 'shared' && roles.includes('admin'));
}
