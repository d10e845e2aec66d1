import type { Erasure } from '../../core/audit/leaf.js';
import type { Database } from '../../core/db/database.js';
import type { AuditSettings, Erased } from '../../core/model/audit.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import { quoted } from '../../core/text/printable.js';
import type { EventLog } from './event-log.js';
import type { Party } from './events.js';
import { IS_LISTED, logSize } from './reading/stored-events.js';
import type { Sealer } from './sealing/sealer.js';
import { dropTalliesOfRemovedCalls } from './sealing/tallies.js';
import { inTransaction } from './transaction.js';

const DAY_MS = 86_400_000;
const EVENTS_PER_STEP = 2000;

/** The time of a checkpoint is not signed, so the sealed time of its last event must agree. */
const SEALED_BEFORE = `
  SELECT size::float8 FROM (SELECT size FROM audit_checkpoints WHERE time < $1 ORDER BY time DESC LIMIT 1) AS old
  JOIN audit_events ON position = size - 1 WHERE (leaf::json ->> 'time')::timestamptz < $1`;

const IN_RANGE = 'position >= $1 AND position < $2';
const HAS_PAYLOAD = `${IN_RANGE} AND payload IS NOT NULL AND strpos(leaf, $3) > 0`;
const ERASE_PAYLOADS = `UPDATE audit_events SET payload = NULL WHERE ${HAS_PAYLOAD}`;
const ERASE_EVENTS = `
  WITH unindexed AS (
    DELETE FROM calls WHERE events[cardinality(events)] < $2 AND id = ANY (ARRAY(
      SELECT (leaf::json ->> 'call')::uuid FROM audit_events WHERE ${IN_RANGE} AND NOT ${IS_LISTED}
    ))
  )
  UPDATE audit_events SET leaf = NULL, details = NULL, payload = NULL WHERE ${IN_RANGE} AND leaf IS NOT NULL`;

/** The one path that takes anything out of the log. Hashes stay, and what went is sealed before it goes. */
export class Retention {
  constructor(
    private readonly database: Database,
    private readonly settings: AuditSettings,
    private readonly events: EventLog,
    private readonly sealer: Sealer,
    private readonly stopping: AbortSignal,
  ) {}

  async prune(actor?: Party): Promise<Erased> {
    const { payloadDays, eventDays } = this.settings.retention;
    const payloads = await this.expire('payloads', await this.sealedBefore(payloadDays), actor);
    const before = Math.min(await this.sealedBefore(eventDays), await this.deliveredToAll());
    return { payloads, events: await this.expire('events', before, actor) };
  }

  async erasePayloadsOf(
    name: string,
    actor: Party,
    eraseElsewhere: (userId: string) => Promise<void>,
  ): Promise<Erased> {
    const user = await this.database.prisma.user.findUnique({ where: { name } });
    if (!user) throw new NotFoundError(`There is no user named ${quoted(name)}.`);
    await eraseElsewhere(user.id);
    await this.sealer.seal();
    const erasure = {
      erased: 'payloads',
      before: await logSize(this.database.pool),
      person: user.id,
    } as const;
    return { payloads: await this.erase(erasure, await this.cursor('payloads'), actor, name), events: 0 };
  }

  private async sealedBefore(days: number | 'forever'): Promise<number> {
    if (days === 'forever') return 0;
    const cutoff = new Date(Date.now() - days * DAY_MS);
    return (await this.database.pool.query<{ size: number }>(SEALED_BEFORE, [cutoff])).rows[0]?.size ?? 0;
  }

  /** A sink that is down holds back the removal of events, so that it loses none. */
  private async deliveredToAll(): Promise<number> {
    const names = Object.keys(this.settings.sinks).map((name) => `sink:${name}`);
    const cursors = await this.database.prisma.auditCursor.findMany({ where: { name: { in: names } } });
    return cursors.length < names.length ? 0 : Math.min(...cursors.map(({ position }) => Number(position)));
  }

  private async cursor(erased: Erasure['erased']): Promise<number> {
    const stored = await this.database.prisma.auditCursor.findUnique({
      where: { name: `retention:${erased}` },
    });
    return Number(stored?.position ?? 0);
  }

  private async expire(erased: Erasure['erased'], before: number, actor: Party | undefined): Promise<number> {
    const { pool, prisma } = this.database;
    const from = await this.cursor(erased);
    if (before <= from) return 0;
    const isDue =
      erased === 'events' ||
      (await pool.query(`SELECT FROM audit_events WHERE ${HAS_PAYLOAD} LIMIT 1`, [from, before, '']))
        .rowCount === 1;
    const count = isDue ? await this.erase({ erased, before }, from, actor) : 0;
    if (erased === 'events') await dropTalliesOfRemovedCalls(pool);
    const name = `retention:${erased}`;
    await prisma.auditCursor.upsert({
      where: { name },
      create: { name, position: before },
      update: { position: before },
    });
    return count;
  }

  /** In short transactions, each of which leaves a log that verifies. */
  private async erase(
    erasure: Erasure,
    from: number,
    actor: Party | undefined,
    user?: string,
  ): Promise<number> {
    const begin = `BEGIN; SET LOCAL gatehouse.erasure = ${await this.announce(erasure, actor, user)}`;
    const whose = erasure.person === undefined ? '' : `"actor":"${erasure.person}"`;
    let count = 0;
    for (let start = from; start < erasure.before; start += EVENTS_PER_STEP) {
      this.stopping.throwIfAborted();
      const range = [start, Math.min(start + EVENTS_PER_STEP, erasure.before)];
      const { rowCount } = await inTransaction(this.database.pool, begin, (client) =>
        erasure.erased === 'events'
          ? client.query(ERASE_EVENTS, range)
          : client.query(ERASE_PAYLOADS, [...range, whose]),
      );
      count += rowCount ?? 0;
    }
    return count;
  }

  /** Returns the position of the sealed event, without which the database refuses the erasure. */
  private async announce(
    erasure: Erasure,
    actor: Party | undefined,
    user: string | undefined,
  ): Promise<number> {
    await this.events.record({ action: 'audit.erased', actor, erasure, details: { user } });
    await this.sealer.seal();
    const { rows } = await this.database.pool.query<{ position: number }>(
      `SELECT position::float8 FROM audit_events
       WHERE ${IS_LISTED} AND leaf::json ->> 'action' = 'audit.erased' AND strpos(leaf, $1) > 0
         AND position < (SELECT max(size) FROM audit_checkpoints) LIMIT 1`,
      [`${JSON.stringify(erasure).slice(1, -1)},"details"`],
    );
    if (!rows[0])
      throw new ConflictError(
        `Nothing is erased while the erasure cannot be signed. ${this.sealer.problem ?? ''}`,
      );
    return rows[0].position;
  }
}
