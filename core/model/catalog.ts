import { z } from 'zod';
import { type ArtifactPage, type CrawlReport, sourceKeySchema } from './crawl.js';
import {
  type FactStatus,
  START_OUTCOMES,
  type StartOutcome,
  type StartTest,
  type Vulnerability,
} from './scan.js';
import { type QualityScore, SAFETY_BANDS, type SafetyBand, type SafetyScore } from './scores.js';
import type { ServerJson } from './server-json.js';
import { serverNameSchema, type Source } from './server.js';

export const ENTRY_STATUSES = ['active', 'deprecated', 'deleted'] as const;
export type EntryStatus = (typeof ENTRY_STATUSES)[number];

/** One server, joined across sources. Its words are its publisher's claims. */
export interface CatalogSummary {
  readonly id: string;
  readonly name: string;
  readonly title: string | null;
  readonly description: string;
  /** Empty where the source has no versions. */
  readonly version: string;
  readonly status: EntryStatus;
  readonly sources: readonly string[];
  /** What adding it would run or contact, which is what the scores are about. Null: nothing that Gatehouse can. */
  readonly launch: Source | null;
  /** Both are null for a bare pointer from a directory. */
  readonly safety: number | null;
  readonly quality: number | null;
  readonly band: SafetyBand;
  /** False while the scores rest on crawled metadata alone. */
  readonly enriched: boolean;
  readonly startTest: StartOutcome | null;
}

const score = z.coerce.number().min(0).max(100);

export const catalogQuerySchema = z.strictObject({
  q: z.string().max(500).default(''),
  source: sourceKeySchema.optional(),
  band: z.enum(SAFETY_BANDS).optional(),
  minSafety: score.optional(),
  minQuality: score.optional(),
  startTest: z.enum([...START_OUTCOMES, 'untested']).optional(),
  /** Unset: active and deprecated. */
  status: z.enum(ENTRY_STATUSES).optional(),
  sort: z.enum(['relevance', 'quality', 'safety', 'name']).default('relevance'),
  limit: z.coerce.number().int().min(1).max(200).default(25),
  offset: z.coerce.number().int().min(0).max(1_000_000).default(0),
});
export type CatalogQuery = z.output<typeof catalogQuerySchema>;

export interface CatalogPage {
  readonly entries: readonly CatalogSummary[];
  readonly total: number;
}

/** What one source says of a server. None of it is verified unless a member says so. */
export interface CatalogClaim {
  readonly source: string;
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly status: EntryStatus;
  /** The address that it was read from, or a file's name. */
  readonly origin: string;
  readonly observedAt: string;
  /** The namespace whose owner the official registry checked. */
  readonly verifiedNamespace: string | null;
  readonly repository: string | null;
  /** Whether anyone but the publisher ties the repository to it. If not, its stars and activity earn nothing. */
  readonly repositoryVouched: boolean;
  readonly license: string | null;
  readonly stars: number | null;
  readonly tools: readonly string[];
}

export interface CatalogVersion {
  readonly source: string;
  readonly version: string;
  readonly status: EntryStatus;
  readonly statusMessage: string | null;
  readonly publishedAt: string | null;
}

export interface CatalogScores {
  readonly safety: SafetyScore | null;
  readonly quality: QualityScore | null;
  /** Null: never looked up. */
  readonly vulnerabilities: readonly Vulnerability[] | null;
  readonly facts: readonly FactStatus[];
  readonly startTest: StartTest | null;
}

export interface CatalogEntry extends CatalogSummary {
  readonly scores: CatalogScores;
  /** The first is the one that the entry's name, words and launch come from. */
  readonly claims: readonly CatalogClaim[];
  /** Newest first. */
  readonly versions: readonly CatalogVersion[];
  readonly serverJson: ServerJson;
  /** The names of the installed servers that run one of its packages or use one of its addresses. */
  readonly installedAs: readonly string[];
}

export const proposalRequestSchema = z
  .strictObject({
    /** An entry's id or name. */
    entry: z.string().min(1).max(300).optional(),
    version: z.string().max(300).optional(),
    serverJson: z.record(z.string(), z.unknown()).optional(),
    name: serverNameSchema.optional(),
    /** An index into `options`. Unset: the first that is supported. */
    option: z.int().min(0).optional(),
    /** By the id of an input that is no secret. */
    values: z.record(z.string(), z.string()).default({}),
    /** The ids of the optional secrets that will be given. */
    secrets: z.array(z.string()).default([]),
    /** Whether the package's facts are fetched before it is scored, which takes seconds. */
    lookUp: z.boolean().default(false),
  })
  .refine(
    ({ entry, serverJson }) => (entry === undefined) !== (serverJson === undefined),
    'give either "entry" or "serverJson"',
  );
export type ProposalRequest = z.output<typeof proposalRequestSchema>;

/** One of a server's packages or remotes. */
export interface LaunchOption {
  readonly label: string;
  /** Why Gatehouse cannot run it, as a sentence. */
  readonly unsupported: string | null;
}

/** Something that the admin supplies. */
export interface LaunchInput {
  readonly id: string;
  readonly description: string;
  readonly required: boolean;
  /** Set for a secret: the name to store its value under before the server is added. */
  readonly secret: string | null;
  readonly default: string | null;
  readonly choices: readonly string[];
}

/** A server's entry, as the config file would hold it. */
export interface ProposedEntry extends Partial<Record<Source['kind'], string>> {
  readonly reach?: 'public';
  readonly http?: { readonly port: number; readonly path: string };
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly egress?: readonly string[];
  readonly inlineSecrets?: true;
}

export interface ServerProposal {
  readonly name: string;
  readonly options: readonly LaunchOption[];
  readonly option: number;
  readonly entry: ProposedEntry;
  readonly inputs: readonly LaunchInput[];
  /** The ids of the required inputs, other than secrets, that have no value yet. The entry is unfit until there are none. */
  readonly missing: readonly string[];
  /** What was left out, or needs the admin's eye, as sentences. */
  readonly notes: readonly string[];
  /** Of the chosen option. */
  readonly scores: CatalogScores;
  /** What it was built from, for a review. */
  readonly serverJson: ServerJson;
}

export interface ImportReport {
  readonly rows: number;
  readonly added: number;
  readonly changed: number;
  readonly unchanged: number;
  /** Entries that their source lists no more. They are not among the rows. */
  readonly removed?: number;
  readonly skipped: number;
  /** The first hundred that were skipped. */
  readonly problems: readonly { readonly source: string; readonly row: string; readonly reason: string }[];
}

/** A crawl or an upload, with the import of its artifact. */
export interface CatalogRun {
  readonly id: string;
  readonly trigger: 'manual' | 'schedule' | 'upload';
  /** `done` and `failed` are final. */
  readonly state: 'uploading' | 'crawling' | 'importing' | 'done' | 'failed';
  readonly createdAt: string;
  readonly finishedAt: string | null;
  /** Grows with each page. Null for an upload. */
  readonly crawl: CrawlReport | null;
  readonly import: ImportReport | null;
  readonly attempts: number;
  /** Why the last attempt failed. */
  readonly error: string | null;
}

export interface CatalogSourceStatus {
  readonly key: string;
  /** Null for one that is known only from imported files. */
  readonly url: string | null;
  /** Whether a crawl that names no source reads it. */
  readonly isDefault: boolean;
  /** Why it cannot be crawled, as a sentence. */
  readonly refusal: string | null;
  readonly servers: number;
}

export const crawlRequestSchema = z.strictObject({
  sources: z.array(sourceKeySchema).default([]),
  maxRecords: z.int().min(1).optional(),
});
export type CrawlRequest = z.output<typeof crawlRequestSchema>;

export interface InstalledServer {
  readonly id: string;
  readonly name: string;
  readonly source: Source;
  /** Of an installed package. */
  readonly version: string | undefined;
}

export interface CatalogNotice {
  readonly server: InstalledServer;
  readonly kind: 'server-deprecated' | 'server-deleted' | 'server-update';
  readonly message: string;
}

/** The gateway as the catalog sees it. */
export interface CatalogWatcher {
  installed(): InstalledServer[];
  /** Hears each notice once, unless it rejects. */
  notify(notice: CatalogNotice): Promise<void>;
}

export interface CatalogDesk {
  search(query: CatalogQuery): Promise<CatalogPage>;
  /** By id or name. An entry that was opened is enriched before others. */
  open(reference: string): Promise<CatalogEntry>;
  propose(request: ProposalRequest): Promise<ServerProposal>;
  sources(): Promise<CatalogSourceStatus[]>;
  /** Resolves once the crawl is stored as due. */
  crawl(request: CrawlRequest): Promise<CatalogRun>;
  /** An artifact arrives a page at a time, and nothing of it is imported before its end. */
  beginUpload(): Promise<CatalogRun>;
  upload(runId: string, page: ArtifactPage): Promise<void>;
  endUpload(runId: string): Promise<CatalogRun>;
  run(id: string): Promise<CatalogRun>;
  /** Newest first. */
  runs(): Promise<CatalogRun[]>;
}

/** The catalog as the gateway sees it. */
export interface Catalog {
  watch(watcher: CatalogWatcher): void;
  desk(): Promise<CatalogDesk>;
}
