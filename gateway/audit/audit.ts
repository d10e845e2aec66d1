import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { settlesWithin } from '../../core/async/deadline.js';
import { SigningKey } from '../../core/audit/checkpoint.js';
import type { Database } from '../../core/db/database.js';
import type { AuditSettings } from '../../core/model/audit.js';
import type { CallRecord } from '../../core/model/calls.js';
import { messageOf, OperatorError } from '../../core/model/errors.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { auditRoutes } from '../api/audit.js';
import { callRoutes } from '../api/calls.js';
import type { ApiRoute } from '../api/route.js';
import { Background } from './background.js';
import { CallLog } from './call-log.js';
import { EgressLog } from './egress-log.js';
import { EventLog } from './event-log.js';
import type { AdminChange, AuditEvent, FailedLogin, Party } from './events.js';
import { Evidence } from './evidence/evidence.js';
import { StandingCheck } from './evidence/standing-check.js';
import { FailedLogins } from './failed-logins.js';
import { Journal } from './journal.js';
import { PayloadCipher } from './payloads.js';
import { CallReader } from './reading/call-reader.js';
import { CallRecords } from './reading/call-records.js';
import { CallSearch } from './reading/call-search.js';
import type { CallFilters } from './reading/queries.js';
import { Redactor } from './redaction/redactor.js';
import { Sealer } from './sealing/sealer.js';

const STOP_DEADLINE_MS = 5000;

export type { CallFilters };

export interface AuditOptions {
  readonly settings: AuditSettings;
  readonly database: Database;
  readonly keys: Keys;
  readonly known: KnownSecrets;
  readonly secrets: SecretStore;
  readonly dispatcher: () => Promise<Dispatcher>;
  /** Whether this replica is the one that runs the schedules. */
  readonly isLeader: () => boolean;
  readonly log: Logger;
}

/** The audit trail as the rest of the gateway sees it. */
export class Audit {
  readonly calls: CallLog;
  readonly egress: EgressLog;
  readonly routes: readonly ApiRoute[];
  readonly journal: Journal;
  private readonly events: EventLog;
  private readonly reader: CallReader;
  private readonly failedLogins: FailedLogins;
  readonly background: Background;
  private readonly standingCheck: StandingCheck;
  private readonly erasers: ((userId: string) => Promise<void>)[] = [];

  constructor(options: AuditOptions) {
    const { settings, database, keys, known, log } = options;
    const { pool } = database;
    const cipher = new PayloadCipher(keys);
    const redactor = new Redactor(known, settings.redact);
    const sealer = new Sealer(pool, new SigningKey(keys.signing), log);

    this.journal = new Journal(pool, () => sealer.sealSoon());
    this.calls = new CallLog(this.journal, cipher, settings, known);
    const events = (this.events = new EventLog(this.journal, redactor, log));
    this.egress = new EgressLog(events, redactor, pool, sealer);
    this.failedLogins = new FailedLogins(
      (login) => void events.attempt({ action: 'login.failed', details: { ...login } }),
    );
    this.reader = new CallReader(new CallSearch(pool, new CallRecords(pool, cipher)), events, sealer);
    this.background = new Background(options, sealer, events, cipher);
    const evidence = new Evidence(database, sealer, events, cipher, log);
    const standingCheck = (this.standingCheck = new StandingCheck(database, evidence, options.isLeader, log));
    const eraseElsewhere = async (userId: string): Promise<void> => {
      for (const erase of this.erasers) await erase(userId);
    };
    this.routes = [
      ...callRoutes(this.reader, pool, sealer),
      ...auditRoutes({
        database,
        sealer,
        evidence,
        standingCheck,
        background: this.background,
        eraseElsewhere,
      }),
    ];
  }

  /** Resolves once the event is on disk. */
  record(event: AuditEvent): Promise<void> {
    return this.events.record(event);
  }

  /** For an event that nothing waits on. */
  note(event: AuditEvent): void {
    void this.events.attempt(event);
  }

  loginFailed(login: FailedLogin): void {
    this.failedLogins.add(login);
  }

  /** No record, no change. A change that then fails gets a second event with the same `change` id. */
  async change<T>(
    { action, actor, server, before = null, after = null }: AdminChange,
    apply: () => Promise<T>,
  ): Promise<T> {
    const change = randomUUID();
    await this.events
      .record({ action, actor, server, details: { change, before, after } })
      .catch((cause: unknown) => {
        throw new OperatorError(
          `Nothing was changed, because the audit record could not be written (${messageOf(cause)}).`,
        );
      });
    try {
      return await apply();
    } catch (error) {
      // Any other error may quote what it choked on.
      const reason = error instanceof OperatorError ? error.message : 'an internal fault';
      await this.events.attempt({
        action: 'change.failed',
        actor,
        server,
        details: { change, action, reason },
      });
      throw error;
    }
  }

  /** Newest first. The reading is recorded. */
  readCalls(filters: CallFilters, reader: Party): AsyncIterable<CallRecord> {
    return this.reader.all(filters, reader);
  }

  /** For a part that keeps arguments of its own, which must go when a person's payloads are erased. */
  onErasure(erase: (userId: string) => Promise<void>): void {
    this.erasers.push(erase);
  }

  start(): Promise<void> {
    this.standingCheck.start();
    return this.background.start();
  }

  async stop(): Promise<void> {
    this.standingCheck.stop();
    this.failedLogins.flush();
    await settlesWithin(this.journal.drained(), STOP_DEADLINE_MS);
    await settlesWithin(this.background.stop(), STOP_DEADLINE_MS);
  }
}
