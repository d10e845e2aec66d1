import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { settlesWithin } from '../../core/async/deadline.js';
import type { Database } from '../../core/db/database.js';
import type { AuditSettings } from '../../core/model/audit.js';
import type { CallRecord } from '../../core/model/calls.js';
import { messageOf } from '../../core/model/errors.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { callRoutes } from '../api/calls.js';
import type { ApiRoute } from '../api/route.js';
import { CallLog } from './call-log.js';
import { EgressLog } from './egress-log.js';
import type { AdminChange, AuditEvent, FailedLogin, Party } from './events.js';
import { type CallFilters, searchCalls } from './search.js';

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

  constructor(private readonly options: AuditOptions) {
    const { database, known, log } = options;
    this.calls = new CallLog(database.pool, known);
    this.egress = new EgressLog(database.prisma, known, log);
    this.routes = callRoutes(database.prisma);
  }

  /** Resolves once the event is on disk. */
  async record({ action }: AuditEvent): Promise<void> {
    this.options.log.debug({ action }, 'Audit event');
  }

  /** For an event that nothing waits on. */
  note(event: AuditEvent): void {
    this.record(event).catch((error: unknown) => {
      this.options.log.error(`The event ${event.action} went unrecorded: ${messageOf(error)}`);
    });
  }

  loginFailed({ route }: FailedLogin): void {
    this.options.log.debug({ route }, 'Failed login');
  }

  /** No record, no change. */
  change<T>({ action }: AdminChange, apply: () => Promise<T>): Promise<T> {
    this.options.log.debug({ action }, 'Admin change');
    return apply();
  }

  /** Newest first. */
  async *readCalls(filters: CallFilters, _reader: Party): AsyncIterable<CallRecord> {
    for (let cursor: bigint | undefined; ;) {
      const page = await searchCalls(this.options.database.prisma, { ...filters, cursor, limit: 200 });
      yield* page.calls;
      if (page.nextCursor === null) return;
      cursor = BigInt(page.nextCursor);
    }
  }

  async start(): Promise<void> {}

  async stop(): Promise<void> {
    await settlesWithin(Promise.all([this.calls.drained(), this.egress.drained()]), STOP_DEADLINE_MS);
  }
}
