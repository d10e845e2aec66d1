import type pg from 'pg';
import type { Logger } from 'pino';
import { settlesWithin } from '../../../core/async/deadline.js';
import type { SigningKey } from '../../../core/audit/checkpoint.js';
import { Frontier } from '../../../core/audit/merkle.js';
import { messageOf, OperatorError } from '../../../core/model/errors.js';
import { inTransaction, type Queryable } from '../transaction.js';
import { sequencePending } from './sequence.js';
import { type SignedTree, signUpTo } from './sign.js';
import { latestCheckpoint, TreeMismatch } from './stored-tree.js';

const DELAY_MS = 500;
const FRESHEN_DEADLINE_MS = 5000;
const SEALING_LOCK = 72_707_370;

/** A replica that hangs must not keep the lock. The pending table is mostly dead rows, which only its index skips. */
const BEGIN = `
  BEGIN;
  SET LOCAL lock_timeout = '8s';
  SET LOCAL idle_in_transaction_session_timeout = '30s';
  SET LOCAL enable_seqscan = off;
  SET LOCAL enable_bitmapscan = off;
  SET LOCAL jit = off;
  SELECT pg_advisory_xact_lock(${SEALING_LOCK})`;

/** Numbers, indexes and signs pending events in one transaction, so that a crash at any point loses only time. */
export class Sealer {
  private readonly problems: { failure?: string; refusal?: string } = {};
  private signed: SignedTree | undefined;
  private running: Promise<unknown> = Promise.resolve();
  private queued: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly pool: pg.Pool,
    readonly key: SigningKey,
    private readonly log: Logger,
  ) {}

  /** Why the last sealing failed, or why it signed nothing. */
  get problem(): string | undefined {
    return this.problems.failure ?? this.problems.refusal;
  }

  /** What this process signed last, which no change to the database can take back. */
  get lastSigned(): string | undefined {
    return this.signed?.note;
  }

  async checkpoint(db: Queryable = this.pool): Promise<string> {
    return (await latestCheckpoint(db)) ?? this.key.sign(new Frontier());
  }

  sealSoon(): void {
    this.timer ??= setTimeout(() => void this.seal().catch(() => undefined), DELAY_MS).unref();
  }

  /** Resolves once every event that was on disk at the time of the call is in the log. */
  seal(): Promise<void> {
    this.queued ??= this.running.then(() => {
      clearTimeout(this.timer);
      this.timer = this.queued = undefined;
      return this.drain();
    });
    this.running = this.queued.catch(() => undefined);
    return this.queued;
  }

  /** Lets a search see the latest events, without failing it where they cannot be sealed. */
  async freshen(): Promise<void> {
    await settlesWithin(this.seal(), FRESHEN_DEADLINE_MS);
  }

  private async drain(): Promise<void> {
    try {
      // Taken from the table each time: an id below one that was sealed may commit late.
      const { rows } = await this.pool.query<{ id: number }>(
        'SELECT id::float8 FROM audit_pending ORDER BY audit_pending.id DESC LIMIT 1',
      );
      const newest = rows[0]?.id ?? 0;
      for (let reached = 0; reached < newest;) reached = await this.sealBatch();
      this.report('failure', undefined);
    } catch (error) {
      const failure = `Events cannot be sealed: ${messageOf(error)}.`;
      this.report('failure', failure);
      throw new OperatorError(failure);
    }
  }

  /** Returns the last pending id that it took. Where the tree is damaged, events still become searchable. */
  private async sealBatch(): Promise<number> {
    const batch = await inTransaction(this.pool, BEGIN, async (client) => {
      const sequenced = await sequencePending(client);
      if (!sequenced) return undefined;
      const signing = await signUpTo(client, this.key, sequenced.size, this.signed).catch((error: unknown) =>
        error instanceof TreeMismatch ? error : Promise.reject(error),
      );
      return { ...sequenced, signing };
    });
    if (!batch) return Infinity;
    const { signing, lastPendingId } = batch;
    const isRefused = signing instanceof TreeMismatch;
    if (!isRefused) this.signed = signing;
    this.report('refusal', isRefused ? `New events are not signed. ${signing.message}` : undefined);
    return lastPendingId;
  }

  private report(kind: keyof Sealer['problems'], problem: string | undefined): void {
    if (problem !== undefined && problem !== this.problems[kind]) this.log.error(problem);
    this.problems[kind] = problem;
  }
}
