import type { CatalogRun as Row, PrismaClient } from '../../core/db/generated/client.js';
import type { CatalogRun, CrawlRequest, ImportReport } from '../../core/model/catalog.js';
import type { ArtifactPage, CrawlReport } from '../../core/model/crawl.js';
import { ConflictError, NotFoundError } from '../../core/model/errors.js';
import { storable } from '../../core/text/printable.js';
import { ARTIFACT_LIFETIME_MS } from '../sources/artifact.js';
import type { Memos } from './memos.js';

const MAX_LISTED = 100;
const UPLOAD_LIFETIME_MS = 86_400_000;
/** Any number that no other advisory lock uses. */
const BEGIN_LOCK = 7_402_118_003;
const BEGIN_DEADLINE_MS = 10_000;
const UNDER_WAY = { state: { in: ['crawling', 'importing'] } };

export interface StoredRun extends CatalogRun {
  readonly request: CrawlRequest | null;
}

interface Progress extends Partial<Pick<CatalogRun, 'state' | 'attempts' | 'error'>> {
  readonly crawl?: CrawlReport;
  readonly import?: ImportReport;
  readonly dueAt?: Date;
}

/** The only writer of the `catalog_runs` and `catalog_pages` tables. */
export class RunStore {
  constructor(
    private readonly prisma: PrismaClient,
    private readonly memos: Memos,
  ) {}

  /** Undefined if a crawl is under way, though another replica began it at the same moment. */
  beginCrawl(trigger: 'manual' | 'schedule', request: CrawlRequest): Promise<CatalogRun | undefined> {
    const crawl: CrawlReport = { sources: [], requests: 0, bytes: 0 };
    const data = {
      trigger,
      state: 'crawling',
      request: JSON.stringify(request),
      crawl: JSON.stringify(crawl),
    };
    return this.prisma.$transaction(
      async (transaction) => {
        await transaction.$executeRaw`SELECT pg_advisory_xact_lock(${BEGIN_LOCK}::bigint)`;
        if ((await transaction.catalogRun.count({ where: { state: 'crawling' } })) > 0) return undefined;
        return shown(await transaction.catalogRun.create({ data }));
      },
      { maxWait: BEGIN_DEADLINE_MS, timeout: BEGIN_DEADLINE_MS },
    );
  }

  async beginUpload(): Promise<CatalogRun> {
    return shown(await this.prisma.catalogRun.create({ data: { trigger: 'upload', state: 'uploading' } }));
  }

  /** A file's positions are its own crawler's, and say nothing about where this gateway's crawls stand. */
  async addUploaded(runId: string, page: ArtifactPage): Promise<void> {
    await this.checkUploading(runId);
    await this.prisma.catalogPage.create({
      data: { runId, page: JSON.stringify(page) },
      select: { id: true },
    });
  }

  async endUpload(id: string): Promise<CatalogRun> {
    await this.checkUploading(id);
    return this.update(id, { state: 'importing' });
  }

  async addCrawled(runId: string, page: ArtifactPage, soFar: CrawlReport): Promise<void> {
    const { catalogPage, catalogRun } = this.prisma;
    await this.prisma.$transaction([
      catalogPage.create({ data: { runId, page: JSON.stringify(page) }, select: { id: true } }),
      catalogRun.update({ where: { id: runId }, data: { crawl: JSON.stringify(soFar) } }),
      ...(page.next ? [this.memos.setPosition(page.source, page.next)] : []),
    ]);
  }

  async *pagesOf(runId: string): AsyncIterable<ArtifactPage> {
    const { catalogPage } = this.prisma;
    for (const where of await catalogPage.findMany({
      where: { runId },
      select: { id: true },
      orderBy: { id: 'asc' },
    }))
      yield JSON.parse((await catalogPage.findUniqueOrThrow({ where })).page) as ArtifactPage;
  }

  async update(id: string, { crawl, import: report, error, ...progress }: Progress): Promise<CatalogRun> {
    const data = {
      ...progress,
      error: error && storable(error),
      crawl: crawl && JSON.stringify(crawl),
      import: report && JSON.stringify(report),
      finishedAt: progress.state === 'done' || progress.state === 'failed' ? new Date() : null,
    };
    return shown(await this.prisma.catalogRun.update({ where: { id }, data }));
  }

  async find(id: string): Promise<CatalogRun> {
    const row = await this.prisma.catalogRun.findUnique({ where: { id } });
    if (!row) throw new NotFoundError(`There is no crawl or import with the id ${id}.`);
    return shown(row);
  }

  async list(): Promise<CatalogRun[]> {
    return (await this.prisma.catalogRun.findMany({ orderBy: { createdAt: 'desc' }, take: MAX_LISTED })).map(
      shown,
    );
  }

  /** The one that is due first, though that may not be yet. */
  async next(): Promise<{ run: StoredRun; dueAt: Date } | undefined> {
    const row = await this.prisma.catalogRun.findFirst({ where: UNDER_WAY, orderBy: { dueAt: 'asc' } });
    if (!row) return undefined;
    return { run: { ...shown(row), request: parsed<CrawlRequest>(row.request) }, dueAt: row.dueAt };
  }

  async wasScheduledSince(time: Date): Promise<boolean> {
    return (
      (await this.prisma.catalogRun.count({ where: { trigger: 'schedule', createdAt: { gt: time } } })) > 0
    );
  }

  /** The claims that were imported from an artifact outlive it. */
  async expire(now: number): Promise<void> {
    const olderThan = (ms: number): { createdAt: { lt: Date } } => ({
      createdAt: { lt: new Date(now - ms) },
    });
    const abandoned = { state: 'uploading', ...olderThan(UPLOAD_LIFETIME_MS) };
    await this.prisma.catalogRun.deleteMany({ where: { OR: [olderThan(ARTIFACT_LIFETIME_MS), abandoned] } });
  }

  private async checkUploading(id: string): Promise<void> {
    if ((await this.find(id)).state !== 'uploading')
      throw new ConflictError('This is no upload that is still open.');
  }
}

function parsed<Value>(text: string | null): Value | null {
  return text === null ? null : (JSON.parse(text) as Value);
}

function shown(row: Row): CatalogRun {
  return {
    id: row.id,
    trigger: row.trigger as CatalogRun['trigger'],
    state: row.state as CatalogRun['state'],
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
    crawl: parsed<CrawlReport>(row.crawl),
    import: parsed<ImportReport>(row.import),
    attempts: row.attempts,
    error: row.error,
  };
}
