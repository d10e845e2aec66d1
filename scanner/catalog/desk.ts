import type {
  CatalogDesk,
  CatalogEntry,
  CatalogPage,
  CatalogQuery,
  CatalogRun,
  CatalogSourceStatus,
  CatalogWatcher,
  CrawlRequest,
  ProposalRequest,
  ServerProposal,
} from '../../core/model/catalog.js';
import type { ArtifactPage } from '../../core/model/crawl.js';
import { ConflictError, InputError } from '../../core/model/errors.js';
import { Researcher } from '../facts/researcher.js';
import type { ScannerOptions } from '../jobs/scanner-options.js';
import { cacheInDatabase } from '../jobs/stored-facts.js';
import { ARTIFACT_DAYS, ARTIFACT_LIFETIME_MS } from '../sources/artifact.js';
import { selectSources, sourcesOf } from '../sources/sources.js';
import { scoreEntry } from './entry-scores.js';
import { currentClaims, shownClaim, summaryOf, versionsOf } from './entry.js';
import { Keeper, type KeeperOptions } from './keeper.js';
import { defaultLaunch, launchesOf, launchKeyOf } from './launch/options.js';
import { findListing, propose } from './proposal.js';
import { searchEntries } from './search.js';
import { type Stores, storesIn } from './stores.js';

export interface DeskOptions extends ScannerOptions {
  readonly watcher: CatalogWatcher;
  readonly signal: AbortSignal;
  /** Says that there is new background work. */
  readonly wake: () => void;
}

/** Answers the admin API. What takes long is stored as due, and left to the keeper. */
export class Desk implements CatalogDesk {
  readonly keeper: Keeper;
  private readonly stores: Stores;
  private readonly context: KeeperOptions;

  constructor(private readonly options: DeskOptions) {
    this.stores = storesIn(options.database);
    const researcher = new Researcher(options, cacheInDatabase(options.database.prisma));
    this.context = { ...options, stores: this.stores, researcher };
    this.keeper = new Keeper(this.context);
  }

  search(query: CatalogQuery): Promise<CatalogPage> {
    return searchEntries(this.options.database.pool, query);
  }

  async open(reference: string): Promise<CatalogEntry> {
    const { entries, findings, memos } = this.stores;
    const { entryId, listings } = await findListing(this.stores, reference);
    const claims = currentClaims(listings);
    const { server } = claims[0].claim;
    const launch = defaultLaunch(launchesOf(server));
    const subject = { claims, launch, findings: (await findings.about([launch?.source]))(launch?.source) };
    // Scored as of the same moment, it agrees with its row in a search.
    const scored = scoreEntry(subject, await memos.scale(), (await entries.open(entryId)) ?? new Date());
    this.options.wake();
    const keys = new Set(
      listings.flatMap(({ versions }) =>
        versions.flatMap(({ claim }) => launchesOf(claim.server).map(({ key }) => key)),
      ),
    );
    const installed = this.options.watcher.installed().filter(({ source }) => keys.has(launchKeyOf(source)));
    return {
      ...summaryOf(entryId, claims, subject, scored),
      description: server.description,
      scores: scored.scores,
      claims: claims.map(shownClaim),
      versions: versionsOf(listings),
      serverJson: server,
      installedAs: installed.map(({ name }) => name),
    };
  }

  propose(request: ProposalRequest): Promise<ServerProposal> {
    return propose(request, this.context);
  }

  async sources(): Promise<CatalogSourceStatus[]> {
    const counts = await this.stores.claims.countsBySource();
    const crawlable = sourcesOf(this.options.settings).map(({ key, url, isDefault, refusal }) => ({
      key,
      url: url.href,
      isDefault,
      refusal,
    }));
    const imported = [...counts.keys()]
      .filter((key) => !crawlable.some((source) => source.key === key))
      .map((key) => ({ key, url: null, isDefault: false, refusal: 'It is known only from imported files.' }));
    return [...crawlable, ...imported].map((source) => ({ ...source, servers: counts.get(source.key) ?? 0 }));
  }

  async crawl(request: CrawlRequest): Promise<CatalogRun> {
    selectSources(sourcesOf(this.options.settings), request.sources);
    const run = await this.stores.runs.beginCrawl('manual', request).finally(this.options.wake);
    if (!run) throw new ConflictError('A crawl is under way. Wait for it to end.');
    return run;
  }

  beginUpload(): Promise<CatalogRun> {
    return this.stores.runs.beginUpload();
  }

  async upload(runId: string, page: ArtifactPage): Promise<void> {
    const observed = Date.parse(page.observedAt);
    if (Date.now() - observed > ARTIFACT_LIFETIME_MS)
      throw new InputError(`This page was crawled more than ${ARTIFACT_DAYS} days ago, and has expired.`);
    // A crawler whose clock ran ahead must not outrank every later crawl.
    await this.stores.runs.addUploaded(runId, {
      ...page,
      observedAt: new Date(Math.min(observed, Date.now())).toISOString(),
    });
  }

  endUpload(runId: string): Promise<CatalogRun> {
    return this.stores.runs.endUpload(runId).finally(this.options.wake);
  }

  run(id: string): Promise<CatalogRun> {
    return this.stores.runs.find(id);
  }

  runs(): Promise<CatalogRun[]> {
    return this.stores.runs.list();
  }

  close(): Promise<void> {
    return this.context.researcher.close();
  }
}
