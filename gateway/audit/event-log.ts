import type { Logger } from 'pino';
import type { Erasure } from '../../core/audit/leaf.js';
import type { JsonObject } from '../../core/json/value.js';
import { writeJson } from '../../core/json/write.js';
import type { AuditAction } from '../../core/model/audit.js';
import { messageOf } from '../../core/model/errors.js';
import type { Party } from './events.js';
import { type Journal, membersOf, saltedDetails } from './journal.js';
import { excerptOf } from './redaction/excerpt.js';
import type { Redactor } from './redaction/redactor.js';

/** Room for a large policy, before and after. */
const MAX_DETAILS_LENGTH = 4 * 1024 * 1024;

export interface LoggedEvent {
  readonly action: AuditAction;
  readonly actor?: Party;
  readonly server?: Pick<Party, 'id'> & Partial<Party>;
  readonly callId?: string;
  readonly details?: JsonObject;
  readonly erasure?: Erasure;
}

/** The details of an event other than a call, as they are stored. Searches rely on `data` coming last. */
export interface EventDetails {
  readonly actor?: string;
  readonly server?: string;
  readonly data: Readonly<Record<string, unknown>>;
}

/** Writes every event that is not a step of a call. */
export class EventLog {
  constructor(
    private readonly journal: Journal,
    private readonly redactor: Redactor,
    private readonly log: Logger,
  ) {}

  /** Resolves once the event is on disk. */
  async record({ action, actor, server, callId, details = {}, erasure }: LoggedEvent): Promise<void> {
    const { text, digest } = excerptOf(writeJson(details), MAX_DETAILS_LENGTH, this.redactor);
    const data = digest === undefined ? text : JSON.stringify({ truncated: text, sha256: digest });
    const names = JSON.stringify({ actor: actor?.name, server: server?.name, data: 0 });
    await this.journal.append(
      membersOf({ action, call: callId, actor: actor?.id, server: server?.id, ...erasure }),
      saltedDetails(`${names.slice(0, -'0}'.length)}${data}}`),
    );
  }

  /** Never rejects: a failure goes to the log. */
  attempt(event: LoggedEvent): Promise<void> {
    return this.record(event).catch((error: unknown) => {
      this.log.error(`The event ${event.action} went unrecorded: ${messageOf(error)}`);
    });
  }
}
