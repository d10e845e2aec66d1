import type { PrismaClient } from '../../core/db/generated/client.js';
import type { StartTest } from '../../core/model/scan.js';
import type { Source } from '../../core/model/server.js';
import type { Findings, LookedUp } from './entry-scores.js';

/** The only writer of the `catalog_findings` table. */
export class FindingStore {
  constructor(private readonly prisma: PrismaClient) {}

  /** Reads them all at once, and gives a function that picks each one's. */
  async about(
    sources: readonly (Source | null | undefined)[],
  ): Promise<(source: Source | null | undefined) => Findings> {
    const references = sources.flatMap((source) => source?.reference ?? []);
    const rows = await this.prisma.catalogFinding.findMany({ where: { reference: { in: references } } });
    const byKey = new Map(rows.map((row) => [`${row.kind} ${row.reference}`, row]));
    return (source) => {
      const { lookedUp, startTest } = byKey.get(`${source?.kind} ${source?.reference}`) ?? {};
      return {
        ...(JSON.parse(lookedUp ?? '{}') as LookedUp),
        startTest: startTest ? (JSON.parse(startTest) as StartTest) : undefined,
      };
    };
  }

  async saveLookUp(source: Source, lookedUp: LookedUp): Promise<void> {
    await this.save(source, { lookedUp: JSON.stringify(lookedUp), enrichedAt: new Date() });
  }

  async saveStartTest(source: Source, startTest: StartTest): Promise<void> {
    await this.save(source, { startTest: JSON.stringify(startTest), testedAt: new Date(startTest.testedAt) });
  }

  enrichedSince(time: Date): Promise<number> {
    return this.prisma.catalogFinding.count({ where: { enrichedAt: { gt: time } } });
  }

  private save({ kind, reference }: Source, data: object): Promise<unknown> {
    const where = { kind_reference: { kind, reference } };
    return this.prisma.catalogFinding.upsert({ where, create: { kind, reference, ...data }, update: data });
  }
}
