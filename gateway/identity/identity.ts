import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { SignInSettings } from '../../core/model/sign-in.js';
import { Outbound } from '../../core/net/outbound.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { authorizationRoutes } from '../api/authorizations.js';
import { providerRoutes } from '../api/providers.js';
import type { ApiRoute } from '../api/route.js';
import { sessionRoutes } from '../api/session.js';
import { singleSignOnRoutes } from '../api/single-sign-on.js';
import { tokenRoutes } from '../api/tokens.js';
import { userRoutes } from '../api/users.js';
import type { Audit } from '../audit/audit.js';
import type { AuthenticationOptions } from '../mcp/authenticate.js';
import { askOver } from '../oauth/ask.js';
import { BearerCheck } from '../oauth/bearer-check.js';
import { CompanyTokens } from '../oauth/company-tokens.js';
import { OutsideUsers } from '../oauth/outside-users.js';
import { linkLazily } from '../oauth/provider-links.js';
import { RecordStore } from '../oauth/record-store.js';
import { serveResourceMetadata } from '../oauth/resource-metadata.js';
import { authorizationServerRoutes, type LazyAuthorizationServer, loadLazily } from '../oauth/routes.js';
import { Directory } from './directory.js';
import { OpenResponses } from './open-responses.js';
import { Passwords } from './passwords.js';
import { Throttle } from './throttle.js';

export interface IdentityOptions {
  readonly settings: SignInSettings;
  readonly prisma: PrismaClient;
  readonly keys: Keys;
  readonly secrets: SecretStore;
  readonly audit: Audit;
  readonly publicUrl: () => string;
  /** Read for proxy settings. */
  readonly env: NodeJS.ProcessEnv;
  readonly log: Logger;
}

const SWEEP_MS = 600_000;

/** Sign-in as the rest of the gateway sees it. */
export class Identity {
  readonly directory: Directory;
  readonly authentication: AuthenticationOptions;
  /** Its part of the API. */
  readonly routes: readonly ApiRoute[];
  private readonly throttle: Throttle;
  private readonly server: LazyAuthorizationServer;

  constructor(private readonly options: IdentityOptions) {
    const { settings, prisma, keys, audit, publicUrl, env, log } = options;
    const directory = (this.directory = new Directory(prisma, settings));
    const throttle = (this.throttle = new Throttle(prisma));
    const passwords = new Passwords(directory, throttle);
    const store = new RecordStore(prisma, keys);
    const outbound = new Outbound(env);
    const links = linkLazily(settings.providers, askOver(outbound, 'configured'));
    const outsideUsers = new OutsideUsers(directory.users, audit);
    const bearers = new BearerCheck(
      directory,
      new CompanyTokens(links, outsideUsers, directory.users, publicUrl),
      log,
    );

    this.server = loadLazily({ directory, store, audit, keys, outbound, throttle, publicUrl }, log);
    this.authentication = { settings, bearers, responses: new OpenResponses(directory), audit, publicUrl };
    this.routes = [
      ...sessionRoutes({ directory, audit, publicUrl }, passwords),
      ...singleSignOnRoutes({ ...options, directory, links, outsideUsers }),
      ...authorizationRoutes(this.server, directory),
      ...userRoutes(directory, passwords, audit),
      ...tokenRoutes(directory, audit),
      ...providerRoutes(directory, audit, publicUrl),
    ];
    // What has expired is refused wherever it is read, so a sweep that fails loses nothing.
    const sweep = (): unknown =>
      Promise.allSettled([directory, throttle, store].map((part) => part.deleteExpired()));
    setInterval(sweep, SWEEP_MS).unref();
  }

  /** Adds the routes outside the API. */
  serve(app: FastifyInstance): void {
    const { settings, publicUrl } = this.options;
    serveResourceMetadata(app, settings, publicUrl);
    if (settings.oauth.enabled)
      void app.register(authorizationServerRoutes, { server: this.server, throttle: this.throttle });
  }
}
