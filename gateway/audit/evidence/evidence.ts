import type { Logger } from 'pino';
import type { PublicKey } from '../../../core/audit/checkpoint.js';
import type { Database } from '../../../core/db/database.js';
import type { Verification } from '../../../core/model/audit.js';
import { ConflictError, NotFoundError } from '../../../core/model/errors.js';
import type { EventLog } from '../event-log.js';
import type { Party } from '../events.js';
import type { PayloadCipher } from '../payloads.js';
import { IS_LISTED } from '../reading/stored-events.js';
import type { Sealer } from '../sealing/sealer.js';
import { inTransaction, type Queryable } from '../transaction.js';
import { BEGIN_SNAPSHOT } from './snapshot.js';

/** Each holds a connection for as long as it runs, and calls need the others. */
const MAX_AT_ONCE = 2;

const EVENTS_OF_CALL = `
  SELECT position::float8 FROM audit_events
  WHERE leaf IS NOT NULL AND position = ANY ((SELECT events FROM calls WHERE id = $1::text::uuid)::bigint[])
  UNION SELECT position FROM audit_events
  WHERE ${IS_LISTED} AND leaf::json ->> 'call' = $1 AND leaf NOT LIKE '%"action":"audit.%'
  ORDER BY 1`;

export interface ExportRequest {
  readonly event?: number;
  readonly call?: string;
  readonly payloads: boolean;
}

/** Verification and export: the two walks over the whole log. Their code is loaded when first needed. */
export class Evidence {
  private running = 0;

  constructor(
    private readonly database: Pick<Database, 'pool' | 'connection'>,
    private readonly sealer: Sealer,
    private readonly events: EventLog,
    private readonly cipher: PayloadCipher,
    private readonly log: Logger,
  ) {}

  /** Besides the checkpoints given, the log must extend the last one that this process signed. */
  async verify(key: PublicKey | undefined, checkpoints: readonly string[]): Promise<Verification> {
    const { verifyDatabase } = await import('./verify-database.js');
    await this.sealer.freshen();
    const { lastSigned, problem } = this.sealer;
    const result = await this.inSnapshot((db, checkpoint) =>
      verifyDatabase(
        { db, connection: this.database.connection, log: this.log },
        {
          key: key ?? this.sealer.key.publicKey,
          checkpoint,
          earlier: lastSigned === undefined ? checkpoints : [...checkpoints, lastSigned],
        },
      ),
    );
    // What is sealed may be sound while all that came since stays unprotected.
    const stalled =
      problem && ({ kind: 'unsigned', position: result.events, through: null, message: problem } as const);
    const damage = result.damage ?? (stalled || null);
    return { ...result, ok: damage === null, damage, earlierCheckpoints: checkpoints.length };
  }

  /** Hands the bundle's text to `send`. The export is on record first, and so is part of what it exports. */
  async export(
    { event, call, payloads }: ExportRequest,
    actor: Party,
    send: (bundle: AsyncGenerator<string>) => Promise<void>,
  ): Promise<void> {
    const { bundleOf } = await import('./export-bundle.js');
    await this.events.record({ action: 'audit.exported', actor, callId: call, details: { event, payloads } });
    await this.sealer.seal();
    await this.inSnapshot(async (db, checkpoint) => {
      const only =
        call === undefined ? (event === undefined ? undefined : [event]) : await eventsOfCall(db, call);
      await send(
        bundleOf(db, this.cipher, { key: this.sealer.key.publicKey.text, checkpoint, only, payloads }),
      );
    });
  }

  private async inSnapshot<T>(walk: (db: Queryable, checkpoint: string) => Promise<T>): Promise<T> {
    if (this.running >= MAX_AT_ONCE) {
      throw new ConflictError(
        `${MAX_AT_ONCE} exports or verifications are running; try again when one has ended.`,
      );
    }
    this.running++;
    try {
      return await inTransaction(this.database.pool, BEGIN_SNAPSHOT, async (db) =>
        walk(db, await this.sealer.checkpoint(db)),
      );
    } finally {
      this.running--;
    }
  }
}

/** Its own steps, and what was recorded about it, such as its consent. */
async function eventsOfCall(db: Queryable, id: string): Promise<number[]> {
  const { rows } = await db.query<{ position: number }>(EVENTS_OF_CALL, [id]);
  if (rows.length === 0) throw new NotFoundError(`There is no call with the id ${id}.`);
  return rows.map(({ position }) => position);
}
