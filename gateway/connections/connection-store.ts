import { randomUUID } from 'node:crypto';
import type { Connection as Row, PrismaClient } from '../../core/db/generated/client.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { Grant } from './grant.js';

/** Well above the deadline of a request to a provider. */
const LEASE_SECONDS = 30;

export interface ConnectionKey {
  readonly serverId: string;
  /** A user's id, or `shared`. */
  readonly owner: string;
  /** What of the server's entry it was made for. */
  readonly binding: string;
}

export interface StoredConnection extends ConnectionKey {
  readonly userName: string;
  /** Absent once it has expired, or if it cannot be decrypted. */
  readonly grant: Grant | undefined;
  readonly revision: string;
  readonly wantedScopes: readonly string[];
  readonly connectedAt: Date;
}

/** The only writer of the `connections` table. */
export class ConnectionStore {
  constructor(
    private readonly prisma: PrismaClient,
    private readonly keys: Keys,
  ) {}

  /** Oldest first. */
  async find(where: Partial<ConnectionKey>): Promise<StoredConnection[]> {
    const rows = await this.prisma.connection.findMany({ where, orderBy: { connectedAt: 'asc' } });
    return rows.map((row) => this.restore(row));
  }

  async put(key: ConnectionKey, userName: string, grant: Grant): Promise<StoredConnection> {
    const { serverId, owner } = key;
    const row = { ...key, ...this.holding(key, grant), userName, connectedAt: new Date() };
    return this.restore(
      await this.prisma.connection.upsert({
        where: { serverId_owner: { serverId, owner } },
        create: { ...row, wantedScopes: [] },
        update: row,
      }),
    );
  }

  /** Whether this replica may now spend the refresh token of this revision. A provider takes a second use for theft. */
  async claim({ serverId, owner, revision }: StoredConnection): Promise<boolean> {
    const claimed = await this.prisma.$executeRaw`
      UPDATE connections SET renewing_until = now() + make_interval(secs => ${LEASE_SECONDS})
      WHERE server_id = ${serverId}::uuid AND owner = ${owner} AND revision = ${revision}::uuid
        AND (renewing_until IS NULL OR renewing_until < now())`;
    return claimed === 1;
  }

  async release(stored: StoredConnection): Promise<void> {
    await this.update(stored, { renewingUntil: null });
  }

  /** With no grant it has expired. Undefined if it was dropped or connected anew in the meantime. */
  async replace(stored: StoredConnection, grant: Grant | undefined): Promise<StoredConnection | undefined> {
    const data = this.holding(stored, grant);
    return (await this.update(stored, data)) ? { ...stored, grant, revision: data.revision } : undefined;
  }

  async want({ serverId, owner }: ConnectionKey, scopes: readonly string[]): Promise<void> {
    await this.prisma.connection.updateMany({
      where: { serverId, owner },
      data: { wantedScopes: [...scopes] },
    });
  }

  async remove(where: Partial<ConnectionKey> & Pick<ConnectionKey, 'serverId'>): Promise<void> {
    await this.prisma.connection.deleteMany({ where });
  }

  /** Each server that has connections, once for each binding. It has no name if it is no longer installed. */
  async holdings(): Promise<{ serverId: string; binding: string; name: string | null; users: string[] }[]> {
    return this.prisma.$queryRaw`
      SELECT c.server_id::text AS "serverId", c.binding, s.name, array_agg(c.user_name) AS users
      FROM connections c LEFT JOIN servers s ON s.id = c.server_id AND s.active
      GROUP BY c.server_id, c.binding, s.name`;
  }

  async disabledUsers(): Promise<string[]> {
    return (await this.prisma.user.findMany({ where: { disabled: true }, select: { id: true } })).map(
      ({ id }) => id,
    );
  }

  /** Moves every grant to the newest key. One that is renewed meanwhile gets there by itself. */
  async reseal(): Promise<void> {
    for (const stored of await this.find({}))
      if (stored.grant) await this.update(stored, { grant: this.holding(stored, stored.grant).grant });
  }

  private holding(
    key: ConnectionKey,
    grant: Grant | undefined,
  ): Pick<Row, 'grant' | 'revision' | 'renewingUntil'> {
    const sealed = grant ? this.keys.keyring.seal(Buffer.from(JSON.stringify(grant)), contextOf(key)) : null;
    return { grant: sealed, revision: randomUUID(), renewingUntil: null };
  }

  private async update(
    { serverId, owner, revision }: StoredConnection,
    data: Partial<Row>,
  ): Promise<boolean> {
    return (
      (await this.prisma.connection.updateMany({ where: { serverId, owner, revision }, data })).count === 1
    );
  }

  private restore(row: Row): StoredConnection {
    const text = row.grant && this.keys.keyring.open(row.grant, contextOf(row))?.toString();
    return { ...row, grant: text ? (JSON.parse(text) as Grant) : undefined };
  }
}

/** So that one user's tokens cannot be copied to another's row, or to another server's. */
function contextOf({ serverId, owner, binding }: ConnectionKey): string {
  return `connection ${serverId} ${owner} ${binding}`;
}
