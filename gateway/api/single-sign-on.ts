import type { FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { z } from 'zod';
import { NotFoundError, OperatorError } from '../../core/model/errors.js';
import type { SignInMethods, SignOnOutcome } from '../../core/model/identity.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { quoted } from '../../core/text/printable.js';
import type { OutsideUsers } from '../oauth/outside-users.js';
import type { ProviderLinks } from '../oauth/provider-links.js';
import type { Attempt, SingleSignOn } from '../oauth/single-sign-on.js';
import { type Cookie, cookieAt } from './console-cookie.js';
import { type ApiRoute, apiRoute, byName } from './route.js';
import { type SessionOptions, startSession } from './session.js';

const ATTEMPT_SECONDS = 900;

export interface SignOnOptions extends SessionOptions {
  readonly links: ProviderLinks;
  readonly outsideUsers: OutsideUsers;
  readonly keys: Keys;
  readonly secrets: SecretStore;
  readonly log: Logger;
}

/** Each provider has its own, so that one's answer cannot pass for another's. */
export function redirectUriOf(publicUrl: string, provider: string): string {
  return `${publicUrl}/api/v1/sso/${provider}/callback`;
}

export function singleSignOnRoutes(options: SignOnOptions): ApiRoute[] {
  const { directory, audit, publicUrl, links, outsideUsers, keys, secrets, log } = options;
  const { passwords, providers } = directory.settings;
  // Lax, since the browser comes back from another site.
  const cookie = (): Cookie => cookieAt(publicUrl(), 'gatehouse_sign_on', 'lax');

  /** A browser is here, not a script, so every outcome is a page. */
  async function step(
    name: string,
    reply: FastifyReply,
    take: (flow: SingleSignOn) => Promise<string>,
  ): Promise<FastifyReply> {
    const link = (await links()).find((candidate) => candidate.name === name);
    if (!link?.settings.clientId)
      throw new NotFoundError(`There is no single sign-on named ${quoted(name)}.`);
    const { SingleSignOn } = await import('../oauth/single-sign-on.js');
    const flow = new SingleSignOn(link, secrets, redirectUriOf(publicUrl(), name));
    const location = await take(flow).catch((error: unknown) => {
      if (!(error instanceof OperatorError)) throw error;
      log.warn(error.message);
      return failed('failed', reply);
    });
    return reply.redirect(location, 303);
  }

  function failed(outcome: SignOnOutcome, { request }: FastifyReply): string {
    audit.loginFailed({ address: request.ip, route: 'sign-in' });
    return pageFor(outcome);
  }

  return [
    apiRoute({
      method: 'GET',
      path: '/sign-in-methods',
      summary: 'Say how people sign in here',
      access: 'public',
      handle: (): SignInMethods => ({
        password: passwords,
        providers: Object.entries(providers)
          .filter(([, { clientId }]) => clientId)
          .map(([name, { label = name }]) => ({
            name,
            label,
            url: `${publicUrl()}/api/v1/sso/${name}/start`,
          })),
      }),
    }),
    apiRoute({
      method: 'GET',
      path: '/sso/:name/start',
      summary: 'Send a browser to an identity provider',
      access: 'public',
      params: byName,
      handle: ({ params: { name }, reply }) =>
        step(name, reply, async (flow) => {
          const { url, attempt } = await flow.begin();
          const text = JSON.stringify({ ...attempt, until: Date.now() + ATTEMPT_SECONDS * 1000 });
          const sealed = keys.keyring.seal(Buffer.from(text), `sign-on ${name}`).toString('base64url');
          reply.setCookie(cookie().name, sealed, { ...cookie().options, maxAge: ATTEMPT_SECONDS });
          return url;
        }),
    }),
    apiRoute({
      method: 'GET',
      path: '/sso/:name/callback',
      summary: 'Take a browser back from an identity provider, and give it a console cookie',
      access: 'public',
      params: byName,
      query: z.object({ state: z.string().optional() }),
      handle: ({ params: { name }, query, reply }) =>
        step(name, reply, async (flow) => {
          const { cookies, url } = reply.request;
          const text = keys.keyring.open(
            Buffer.from(cookies[cookie().name] ?? '', 'base64url'),
            `sign-on ${name}`,
          );
          const attempt = text && (JSON.parse(text.toString()) as Attempt & { until: number });
          if (!attempt || attempt.until < Date.now() || attempt.state !== query.state)
            return failed('stale', reply);
          reply.clearCookie(cookie().name, cookie().options);

          const assertion = await flow.finish(url.slice(url.indexOf('?')), attempt);
          if (!assertion) return failed('refused', reply);
          const user = directory.users.person(await outsideUsers.admit(name, assertion));
          if (user.state !== 'active') return failed(user.state, reply);
          await startSession(options, user, 'single-sign-on', reply);
          return pageFor('done');
        }),
    }),
  ];
}

function pageFor(outcome: SignOnOutcome): string {
  return `/admin/#/sign-in?outcome=${outcome}`;
}
