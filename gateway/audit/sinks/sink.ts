import type pg from 'pg';
import type { Logger } from 'pino';
import { backoffMs } from '../../../core/async/backoff.js';
import { type CallLeaf, parsePart } from '../../../core/audit/leaf.js';
import type { EventRecord, SinkSettings } from '../../../core/model/audit.js';
import { messageOf as reasonOf } from '../../../core/model/errors.js';
import { shorten, storable } from '../../../core/text/printable.js';
import type { EventLog } from '../event-log.js';
import type { PayloadCipher } from '../payloads.js';
import { eventRecordOf, readEvents, type StoredEvent } from '../reading/stored-events.js';
import { withinDeadline } from './deadline.js';
import { HTTP_BODIES, type Message, messageOf } from './formats.js';
import { type Outbound, post } from './http.js';
import { sendSyslog } from './syslog.js';

const POLL_MS = 1000;
const BATCH = { events: 500, bytes: 512 * 1024 };

/** A lease and not a lock, so that a slow sink holds no connection. It outlasts the deadline of a delivery. */
const LEASE = `
  UPDATE audit_cursors SET leased_until = now() + interval '15 seconds'
  WHERE name = $1 AND (leased_until IS NULL OR leased_until < now())
    AND position < (SELECT max(position) + 1 FROM audit_events)
  RETURNING position::float8`;
const RELEASE =
  'UPDATE audit_cursors SET leased_until = NULL, position = greatest(position, $2), error = $3 WHERE name = $1';

export interface SinkParts extends Outbound {
  readonly pool: pg.Pool;
  readonly cipher: PayloadCipher;
  readonly events: EventLog;
  readonly origin: string;
  readonly redact: (text: string) => string;
  readonly log: Logger;
}

/** Delivers the log in order and at least once: the cursor moves only after the receiver has taken a batch. */
export class Sink {
  private readonly cursor: string;
  private isRegistered = false;
  private failures = 0;
  private batchEvents = BATCH.events;

  constructor(
    private readonly name: string,
    private readonly settings: SinkSettings,
    private readonly parts: SinkParts,
  ) {
    this.cursor = `sink:${name}`;
  }

  /** Sends one batch, if there is one. Returns how long to wait before the next. */
  async step(stopping: AbortSignal): Promise<number> {
    try {
      if (!this.isRegistered) await this.register();
      const isFull = await this.deliver(stopping);
      return isFull ? 0 : POLL_MS;
    } catch (error) {
      if (this.failures++ === 0 && !stopping.aborted) {
        this.parts.log.warn(
          `The audit sink ${this.name} failed, and will be tried until it is back: ${this.describe(error)}`,
        );
      }
      // The receiver may have a lower cap on a request than ours.
      this.batchEvents = Math.ceil(this.batchEvents / 2);
      return backoffMs(this.failures);
    }
  }

  private async register(): Promise<void> {
    const { pool, events } = this.parts;
    await pool.query('INSERT INTO audit_cursors (name) VALUES ($1) ON CONFLICT DO NOTHING', [this.cursor]);
    if (this.settings.payloads)
      await events.record({ action: 'audit.exported', details: { sink: this.name, payloads: true } });
    this.isRegistered = true;
  }

  /** Tells whether more may be waiting. */
  private async deliver(stopping: AbortSignal): Promise<boolean> {
    const { pool, origin } = this.parts;
    const from = (await pool.query<{ position: number }>(LEASE, [this.cursor])).rows[0]?.position;
    if (from === undefined) return false;
    try {
      const limits = { ...BATCH, events: this.batchEvents, payloads: this.settings.payloads };
      const events = await readEvents(pool, [from, Number.MAX_SAFE_INTEGER], limits);
      const messages = events
        .flatMap((event) => this.recordOf(event) ?? [])
        .map((event) => messageOf(event, origin, this.settings.format));
      if (messages.length > 0) await this.send(messages, stopping);
      await pool.query(RELEASE, [this.cursor, (events.at(-1)?.position ?? -1) + 1, null]);
      this.failures = 0;
      this.batchEvents = Math.min(this.batchEvents + Math.ceil(this.batchEvents / 4), BATCH.events);
      return events.length > 0;
    } catch (error) {
      await pool.query(RELEASE, [this.cursor, from, stopping.aborted ? null : this.describe(error)]);
      throw error;
    }
  }

  private recordOf(event: StoredEvent): EventRecord | undefined {
    const record = eventRecordOf(event);
    const leaf = event.payload ? parsePart<CallLeaf>(event.leaf) : undefined;
    const payload = leaf && this.parts.cipher.open(event.payload ?? null, leaf.payload);
    return record && payload ? { ...record, details: { ...record.details, payload: payload.text } } : record;
  }

  private send(messages: readonly Message[], stopping: AbortSignal): Promise<void> {
    const { settings } = this;
    return withinDeadline(stopping, async (signal) => {
      if (settings.type === 'syslog') return sendSyslog(settings, messages, signal);
      const answer = await post(settings, HTTP_BODIES[settings.type](messages), this.parts, signal);
      // OTLP forbids sending a batch again that was taken in part.
      const rejected = /"rejectedLogRecords"\s*:\s*"?([1-9]\d*)/.exec(answer)?.[1];
      const from = messages[0]?.event.position;
      if (rejected)
        this.parts.log.error(
          `The audit sink ${this.name} rejected ${rejected} of the events from ${from} on.`,
        );
    });
  }

  private describe(error: unknown): string {
    return storable(shorten(this.parts.redact(reasonOf(error)), 500));
  }
}
