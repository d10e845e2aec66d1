import { setMaxListeners } from 'node:events';
import { readCheckpoint } from '../../core/audit/checkpoint.js';
import type { AuditStatus } from '../../core/model/audit.js';
import { messageOf } from '../../core/model/errors.js';
import type { AuditOptions } from './audit.js';
import type { EventLog } from './event-log.js';
import type { PayloadCipher } from './payloads.js';
import { repeat } from './repeat.js';
import { Retention } from './retention.js';
import type { Sealer } from './sealing/sealer.js';
import type { CheckpointPublisher } from './sinks/checkpoint-publisher.js';
import { RunningSinks } from './sinks/running-sinks.js';
import type { SinkParts } from './sinks/sink.js';

/** For events that a crashed replica left pending, and for a sealing that failed. */
const SWEEP_MS = 2000;
const STANDBY_MS = 1000;
const RETENTION_MS = 3_600_000;

/** What the trail does by itself: sealing, expiry, delivery to sinks and the publishing of checkpoints. */
export class Background {
  readonly retention: Retention;
  readonly sinks: RunningSinks;
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];
  private readonly parts: SinkParts;
  private publisher: CheckpointPublisher | undefined;

  constructor(
    private readonly options: AuditOptions,
    private readonly sealer: Sealer,
    events: EventLog,
    cipher: PayloadCipher,
  ) {
    setMaxListeners(0, this.stopping.signal);
    const { database, settings, known } = options;
    const redact = (text: string): string => known.redact(text);
    this.parts = {
      ...options,
      pool: database.pool,
      redact,
      cipher,
      events,
      origin: sealer.key.publicKey.name,
    };
    const sinks = (this.sinks = new RunningSinks(settings.sinks, this.parts));
    // Retention waits for the sinks, and they come and go while it runs.
    const current = {
      ...settings,
      get sinks() {
        return sinks.settings;
      },
    };
    this.retention = new Retention(database, current, events, sealer, this.stopping.signal);
  }

  async start(): Promise<void> {
    const { settings, log } = this.options;
    const { signal } = this.stopping;
    const { publicKey: key } = this.sealer.key;

    this.every(SWEEP_MS, async () => this.sealer.sealSoon());
    this.onceAmongReplicas(RETENTION_MS, () =>
      this.retention.prune().catch((error: unknown) => {
        if (!signal.aborted)
          log.error(`Audit retention failed, and will be tried again: ${messageOf(error)}`);
      }),
    );
    await this.sinks.start();
    if (settings.checkpoints.file ?? settings.checkpoints.url) {
      const { CheckpointPublisher } = await import('./sinks/checkpoint-publisher.js');
      const publisher = (this.publisher = new CheckpointPublisher(settings.checkpoints, {
        ...this.parts,
        key,
      }));
      this.onceAmongReplicas(settings.checkpoints.everySeconds * 1000, () => publisher.publish(signal));
    }
  }

  /** Seals what is pending and publishes that last checkpoint. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.sealer.seal(), this.sinks.stop(), ...this.loops]);
    await this.publisher?.publish(new AbortController().signal);
  }

  async status(): Promise<AuditStatus> {
    await this.sealer.freshen();
    const checkpoint = await this.sealer.checkpoint();
    const events = readCheckpoint(checkpoint)?.size ?? 0;
    const cursors = await this.options.database.prisma.auditCursor.findMany();
    const sinks = Object.keys(this.sinks.settings).map((name) => {
      const cursor = cursors.find((row) => row.name === `sink:${name}`);
      const delivered = Number(cursor?.position ?? 0);
      return { name, delivered, behind: Math.max(events - delivered, 0), error: cursor?.error ?? null };
    });
    const problems = [this.sealer.problem ?? [], ...(this.publisher?.problems.values() ?? [])].flat();
    return { key: this.sealer.key.publicKey.text, checkpoint, events, problems, sinks };
  }

  private onceAmongReplicas(waitMs: number, work: () => Promise<unknown>): void {
    const step = async (): Promise<number> =>
      this.options.isLeader() ? work().then(() => waitMs) : STANDBY_MS;
    this.loops.push(repeat(this.stopping.signal, step));
  }

  private every(waitMs: number, work: () => Promise<unknown>): void {
    this.loops.push(repeat(this.stopping.signal, () => work().then(() => waitMs)));
  }
}
