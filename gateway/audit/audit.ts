import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { settlesWithin } from '../../core/async/deadline.js';
import type { Database } from '../../core/db/database.js';
import type { AuditSettings } from '../../core/model/audit.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { callRoutes } from '../api/calls.js';
import type { ApiRoute } from '../api/route.js';
import { CallLog } from './call-log.js';
import { EgressLog } from './egress-log.js';

const STOP_DEADLINE_MS = 5000;

export interface AuditOptions {
  readonly settings: AuditSettings;
  readonly database: Database;
  readonly keys: Keys;
  readonly known: KnownSecrets;
  readonly secrets: SecretStore;
  readonly dispatcher: () => Promise<Dispatcher>;
  readonly log: Logger;
}

/** The audit trail as the rest of the gateway sees it. */
export class Audit {
  readonly calls: CallLog;
  readonly egress: EgressLog;
  readonly routes: readonly ApiRoute[];

  constructor({ database, known, log }: AuditOptions) {
    this.calls = new CallLog(database.pool, known);
    this.egress = new EgressLog(database.prisma, known, log);
    this.routes = callRoutes(database.prisma);
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await settlesWithin(Promise.all([this.calls.drained(), this.egress.drained()]), STOP_DEADLINE_MS);
  }
}
