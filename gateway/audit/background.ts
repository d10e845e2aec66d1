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

/** For events that a crashed replica left pending, and for a sealing that failed. */
const SWEEP_MS = 2000;
const RETENTION_MS = 3_600_000;

/** What the trail does by itself: sealing, expiry, delivery to sinks and the publishing of checkpoints. */
export class Background {
  readonly retention: Retention;
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];
  private publisher: CheckpointPublisher | undefined;

  constructor(
    private readonly options: AuditOptions,
    private readonly sealer: Sealer,
    private readonly events: EventLog,
    private readonly cipher: PayloadCipher,
  ) {
    setMaxListeners(0, this.stopping.signal);
    this.retention = new Retention(options.database, options.settings, events, sealer, this.stopping.signal);
  }

  async start(): Promise<void> {
    const { settings, database, known, log } = this.options;
    const { signal } = this.stopping;
    const { publicKey: key } = this.sealer.key;
    const parts = { ...this.options, pool: database.pool, redact: (text: string) => known.redact(text) };

    this.every(SWEEP_MS, async () => this.sealer.sealSoon());
    this.every(RETENTION_MS, () =>
      this.retention.prune().catch((error: unknown) => {
        if (!signal.aborted)
          log.error(`Audit retention failed, and will be tried again: ${messageOf(error)}`);
      }),
    );
    for (const [name, sinkSettings] of Object.entries(settings.sinks)) {
      const { Sink } = await import('./sinks/sink.js');
      const sink = new Sink(name, sinkSettings, {
        ...parts,
        cipher: this.cipher,
        events: this.events,
        origin: key.name,
      });
      this.loops.push(repeat(signal, () => sink.step(signal)));
    }
    if (settings.checkpoints.file ?? settings.checkpoints.url) {
      const { CheckpointPublisher } = await import('./sinks/checkpoint-publisher.js');
      const publisher = (this.publisher = new CheckpointPublisher(settings.checkpoints, { ...parts, key }));
      this.every(settings.checkpoints.everySeconds * 1000, () => publisher.publish(signal));
    }
  }

  /** Seals what is pending and publishes that last checkpoint. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all([this.sealer.seal(), ...this.loops]);
    await this.publisher?.publish(new AbortController().signal);
  }

  async status(): Promise<AuditStatus> {
    await this.sealer.freshen();
    const checkpoint = await this.sealer.checkpoint();
    const events = readCheckpoint(checkpoint)?.size ?? 0;
    const cursors = await this.options.database.prisma.auditCursor.findMany();
    const sinks = Object.keys(this.options.settings.sinks).map((name) => {
      const cursor = cursors.find((row) => row.name === `sink:${name}`);
      const delivered = Number(cursor?.position ?? 0);
      return { name, delivered, behind: Math.max(events - delivered, 0), error: cursor?.error ?? null };
    });
    const problems = [this.sealer.problem ?? [], ...(this.publisher?.problems.values() ?? [])].flat();
    return { key: this.sealer.key.publicKey.text, checkpoint, events, problems, sinks };
  }

  private every(waitMs: number, work: () => Promise<unknown>): void {
    this.loops.push(repeat(this.stopping.signal, () => work().then(() => waitMs)));
  }
}
