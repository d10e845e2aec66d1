import type { Logger } from 'pino';
import type { PrismaClient } from '../../core/db/generated/client.js';
import { GroupCommit } from '../../core/db/group-commit.js';
import type { HostActivity } from '../../core/model/api.js';
import type { EgressAttempt } from '../../core/model/egress.js';
import { messageOf } from '../../core/model/errors.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import { shorten, storable } from '../../core/text/printable.js';

const MAX_HOSTS_SHOWN = 500;

/** The only writer of the `egress_attempts` table. */
export class EgressLog {
  private readonly commits: GroupCommit<EgressAttempt & { time: Date }>;

  constructor(
    private readonly prisma: PrismaClient,
    private readonly secrets: KnownSecrets,
    private readonly log: Logger,
  ) {
    this.commits = new GroupCommit(
      async (data) => {
        await prisma.egressAttempt.createMany({ data: [...data] });
      },
      {
        batchItems: 500,
        batchBytes: Infinity,
        queueItems: 10_000,
        waitMs: 60_000,
      },
    );
  }

  record({ serverId, host, port, allowed, reason, count }: EgressAttempt): void {
    // A server chooses the host name, and may put a secret in it.
    const shown = storable(shorten(this.secrets.redact(host), 255));
    this.commits
      .add({ serverId, host: shown, port, allowed, reason, count, time: new Date() })
      .catch((error: unknown) => {
        this.log.error({ serverId }, `A connection attempt went unrecorded: ${messageOf(error)}`);
      });
  }

  /** Most recent first. */
  async hostsOf(serverId: string): Promise<HostActivity[]> {
    const rows = await this.prisma.$queryRaw<(Omit<HostActivity, 'lastAttempt'> & { lastAttempt: Date })[]>`
      SELECT host, port,
        coalesce(sum(count) FILTER (WHERE allowed), 0)::float8 AS allowed,
        coalesce(sum(count) FILTER (WHERE NOT allowed), 0)::float8 AS blocked,
        max(time) AS "lastAttempt",
        (array_agg(reason ORDER BY id DESC))[1] AS "lastReason"
      FROM egress_attempts WHERE server_id = ${serverId}::uuid
      GROUP BY host, port ORDER BY max(time) DESC LIMIT ${MAX_HOSTS_SHOWN}`;
    return rows.map((row) => ({ ...row, lastAttempt: row.lastAttempt.toISOString() }));
  }

  drained(): Promise<void> {
    return this.commits.drained();
  }
}
