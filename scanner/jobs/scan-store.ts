import type { PrismaClient } from '../../core/db/generated/client.js';
import type { Listed, ScanResult } from '../../core/model/scan.js';
import type { Snapshot } from '../changes/differences.js';
import type { JobKind, ScanState, ScanUpdate, StoredScan } from './scan-state.js';

const SNAPSHOTS_KEPT = 20;
const MAX_WRITE_ATTEMPTS = 50;
const DUE_COLUMN = { score: 'scoreDueAt', 'start-test': 'testDueAt' } as const;

export interface ScheduleEntry {
  readonly serverId: string;
  readonly resultAt: Date | null;
  readonly dueAt: Readonly<Record<JobKind, Date | null>>;
}

/** The only writer of the `scans` and `scan_snapshots` tables. */
export class ScanStore {
  constructor(private readonly prisma: PrismaClient) {}

  async schedule(): Promise<ScheduleEntry[]> {
    const select = { serverId: true, resultAt: true, scoreDueAt: true, testDueAt: true } as const;
    const rows = await this.prisma.scan.findMany({ select });
    return rows.map(({ scoreDueAt, testDueAt, ...row }) => ({
      ...row,
      dueAt: { score: scoreDueAt, 'start-test': testDueAt },
    }));
  }

  async results(serverId?: string): Promise<ScanResult[]> {
    const rows = await this.prisma.scan.findMany({ where: { serverId }, select: { result: true } });
    return rows.flatMap(({ result }) => (result === null ? [] : (JSON.parse(result) as ScanResult)));
  }

  /** Takes a job that is due, for this caller alone. It falls due again at `until`, unless it is finished first. */
  async claim(kind: JobKind, serverId: string, until: Date): Promise<ScanState | undefined> {
    const [row] = await this.prisma.scan.updateManyAndReturn({
      where: { serverId, [DUE_COLUMN[kind]]: { lte: new Date() } },
      data: { [DUE_COLUMN[kind]]: until },
      select: { state: true },
    });
    return row && (JSON.parse(row.state) as ScanState);
  }

  /** Hands back a claim that nothing has replaced since. */
  async release(kind: JobKind, serverId: string, until: Date, dueAt: Date): Promise<void> {
    const column = DUE_COLUMN[kind];
    await this.prisma.scan.updateMany({ where: { serverId, [column]: until }, data: { [column]: dueAt } });
  }

  /** Runs `change` again if another writer got in between. Tells whether anything was written. */
  async update(
    serverId: string,
    change: (stored: StoredScan | undefined) => ScanUpdate | undefined,
  ): Promise<boolean> {
    for (let attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
      const select = { revision: true, state: true, testDueAt: true } as const;
      const row = await this.prisma.scan.findUnique({ where: { serverId }, select });
      const update = change(
        row ? { state: JSON.parse(row.state) as ScanState, testDueAt: row.testDueAt } : undefined,
      );
      if (!update) return false;
      const { state, result, ...due } = update;
      const data = {
        ...due,
        state: JSON.stringify(state),
        ...(result !== undefined && {
          result: result && JSON.stringify(result),
          resultAt: result && new Date(),
        }),
      };
      const { count } = row
        ? await this.prisma.scan.updateMany({
            where: { serverId, revision: row.revision },
            data: { ...data, revision: row.revision + 1 },
          })
        : await this.prisma.scan.createMany({
            data: { serverId, scoreDueAt: new Date(), ...data },
            skipDuplicates: true,
          });
      if (count === 1) return true;
    }
    throw new Error('A scan could not be saved: other writers kept getting in first');
  }

  async remove(serverId: string): Promise<void> {
    await this.prisma.scan.deleteMany({ where: { serverId } });
  }

  async lastSnapshot(serverId: string): Promise<Snapshot | undefined> {
    const row = await this.prisma.scanSnapshot.findFirst({ where: { serverId }, orderBy: { id: 'desc' } });
    if (!row) return undefined;
    return {
      version: row.version,
      takenAt: row.takenAt.toISOString(),
      listed: JSON.parse(row.listed) as Listed,
    };
  }

  async addSnapshot(serverId: string, { listed, ...taken }: Snapshot): Promise<void> {
    const { scanSnapshot } = this.prisma;
    const select = { id: true } as const;
    await scanSnapshot.create({ data: { serverId, ...taken, listed: JSON.stringify(listed) }, select });
    const old = await scanSnapshot.findMany({
      where: { serverId },
      orderBy: { id: 'desc' },
      skip: SNAPSHOTS_KEPT,
      select,
    });
    await scanSnapshot.deleteMany({ where: { id: { in: old.map(({ id }) => id) } } });
  }
}
