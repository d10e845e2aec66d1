import type { Logger } from 'pino';
import type { Database } from '../../../core/db/database.js';
import { readSetting, writeSetting } from '../../../core/db/settings.js';
import type { LatestVerification, Verification } from '../../../core/model/audit.js';
import { messageOf } from '../../../core/model/errors.js';
import { logSize } from '../reading/stored-events.js';
import type { Evidence } from './evidence.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** A log of this size is checked in a fraction of a second, so whoever asks gets a recent answer. */
const SMALL_LOG = { events: 10_000, freshMs: 60_000 };

/** Verifies the log every day, and keeps the latest answer for the console. That answer is a notice, not a proof. */
export class StandingCheck {
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;

  constructor(
    private readonly database: Database,
    private readonly evidence: Evidence,
    private readonly isLeader: () => boolean,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.timer = setInterval(() => this.isLeader() && void this.refresh(DAY_MS), HOUR_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  async latest(): Promise<LatestVerification | null> {
    if ((await logSize(this.database.pool)) <= SMALL_LOG.events) await this.refresh(SMALL_LOG.freshMs);
    return this.stored();
  }

  async keep({ ok, events, damage }: Verification): Promise<void> {
    if (damage) this.log.error(`The audit log does not verify. ${damage.message}`);
    const latest: LatestVerification = { time: new Date().toISOString(), ok, events, damage };
    await writeSetting(this.database.prisma, 'latest-verification', JSON.stringify(latest));
  }

  private async stored(): Promise<LatestVerification | null> {
    const text = await readSetting(this.database.prisma, 'latest-verification');
    return JSON.parse(text ?? 'null') as LatestVerification | null;
  }

  private refresh(maxAgeMs: number): Promise<void> {
    const check = async (): Promise<void> => {
      const stored = await this.stored();
      // Damage may show only against an outside checkpoint, so it stands until a person verifies again.
      if (stored && (!stored.ok || Date.now() - Date.parse(stored.time) < maxAgeMs)) return;
      await this.keep(await this.evidence.verify(undefined, []));
    };
    return (this.running ??= check()
      .catch((error: unknown) => this.log.warn(`The audit log could not be checked: ${messageOf(error)}`))
      .finally(() => (this.running = undefined)));
  }
}
