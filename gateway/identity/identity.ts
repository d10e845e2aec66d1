import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { SignInSettings } from '../../core/model/sign-in.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { providerRoutes } from '../api/providers.js';
import type { ApiRoute } from '../api/route.js';
import { passwordSignInRoute, sessionRoutes } from '../api/session.js';
import { tokenRoutes } from '../api/tokens.js';
import { userRoutes } from '../api/users.js';
import type { Audit } from '../audit/audit.js';
import type { AuthenticationOptions } from '../mcp/authenticate.js';
import { Directory } from './directory.js';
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

/** Sign-in as the rest of the gateway sees it. */
export class Identity {
  readonly directory: Directory;
  readonly authentication: AuthenticationOptions;
  /** Its part of the API. */
  readonly routes: readonly ApiRoute[];

  constructor(options: IdentityOptions) {
    const { settings, prisma, audit, publicUrl } = options;
    const directory = (this.directory = new Directory(prisma, settings));
    const passwords = new Passwords(directory, new Throttle(prisma));
    this.authentication = { directory, audit };
    this.routes = [
      ...sessionRoutes(directory, audit, publicUrl),
      passwordSignInRoute({ directory, audit, publicUrl }, passwords),
      ...userRoutes(directory, passwords, audit),
      ...tokenRoutes(directory, audit),
      ...providerRoutes(directory, audit, publicUrl),
    ];
  }

  /** Adds the routes outside the API. */
  serve(_app: FastifyInstance): void {}
}
