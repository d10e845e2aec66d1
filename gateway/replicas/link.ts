import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Logger } from 'pino';
import { backoffMs } from '../../core/async/backoff.js';
import { messageOf } from '../../core/model/errors.js';

export const CHANNEL = 'gatehouse';
const BEAT_MS = 1000;
/** A link that is cut says nothing, so it is given up after this much silence. */
const ANSWER_DEADLINE_MS = 3000;

/** What it writes is rewritten a second later, so it need not wait for the disk. */
const OPEN = `LISTEN ${CHANNEL}; SET synchronous_commit = off`;

export interface LinkEvents {
  /** Notices are being heard again. Any number may have been missed. */
  opened(client: pg.Client): Promise<void>;
  beat(client: pg.Client): Promise<void>;
  heard(notice: string): void;
  lost(): void;
}

/** A replica's own connection, on which it hears of changes and shows that it lives. Opens again whenever it fails. */
export class Link {
  private client: pg.Client | undefined;
  private readonly stopping = new AbortController();
  private running: Promise<void> | undefined;

  constructor(
    private readonly connection: pg.ClientConfig,
    private readonly events: LinkEvents,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.running = this.keepOpen();
  }

  /** Every notice that was sent before this is heard before its answer. */
  async roundTrip(): Promise<void> {
    await this.client?.query('');
  }

  async beatNow(): Promise<void> {
    if (this.client) await this.events.beat(this.client).catch(() => undefined);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async keepOpen(): Promise<void> {
    const { signal } = this.stopping;
    for (let failures = 0; !signal.aborted;) {
      const client = new pg.Client({
        ...this.connection,
        query_timeout: ANSWER_DEADLINE_MS,
        keepAlive: true,
      });
      try {
        await this.serve(client, () => {
          if (failures > 0) this.log.info('The database is back');
          failures = 0;
        });
      } catch (error) {
        if (!signal.aborted && failures++ === 0)
          this.log.warn(`Lost the database, and with it word of changes: ${messageOf(error)}`);
      }
      this.client = undefined;
      this.events.lost();
      // A goodbye would wait for ever on a link that is cut.
      client.connection.stream.destroy();
      await sleep(backoffMs(failures, BEAT_MS), undefined, { signal }).catch(() => undefined);
    }
  }

  private async serve(client: pg.Client, onOpened: () => void): Promise<never> {
    const broken = new AbortController();
    client.on('error', (error) => broken.abort(error));
    client.on('notification', ({ payload = '' }) => this.events.heard(payload));
    const stop = (): void => {
      broken.abort();
      client.connection.stream.destroy();
    };
    this.stopping.signal.addEventListener('abort', stop);
    try {
      await client.connect();
      await client.query(OPEN);
      this.client = client;
      await this.events.opened(client);
      onOpened();
      for (;;) {
        await sleep(BEAT_MS, undefined, { signal: broken.signal });
        await this.events.beat(client);
      }
    } catch (error) {
      throw broken.signal.reason ?? error;
    } finally {
      this.stopping.signal.removeEventListener('abort', stop);
    }
  }
}

export async function sendNotice(pool: pg.Pool, notice: string): Promise<void> {
  await pool.query('SELECT pg_notify($1, $2)', [CHANNEL, notice]);
}
