import { z } from 'zod';
import { crawlerSettingsSchema, sourcesSettingsSchema, tokenReference } from './crawl.js';
import type { LintReport } from './lint.js';
import type { QualityScore, SafetyScore } from './scores.js';
import type { Source } from './server.js';
import { secureUrl } from './urls.js';

export const FACT_SOURCES = ['npm', 'npmDownloads', 'pypi', 'pypistats', 'github', 'osv'] as const;
export type FactSourceId = (typeof FACT_SOURCES)[number];

const endpoint = z.string('expected a URL, or "off"').superRefine((text, context) => {
  const [issue] = text === 'off' ? [] : (secureUrl.safeParse(text).error?.issues ?? []);
  if (issue) context.addIssue({ code: 'custom', message: `${issue.message}, or "off"` });
});

const startTestSettingsSchema = z.strictObject({
  /** Whether the servers that this gateway runs are tested. */
  installed: z.boolean().default(true),
  /** Whether catalog entries are, which means running and contacting what no admin has chosen. */
  catalog: z.boolean().default(false),
  /** Hosts and package names in the catalog that are never tested. `*` stands for any text. */
  exclude: z.array(z.string().min(1)).default([]),
  /** Keeps a test from competing with a changed server's own first start. */
  delaySeconds: z.number().min(0).max(86_400).default(60),
  recheckDays: z.number().positive().max(3650).default(30),
  packagesPerRun: z.int().min(0).default(500),
  hostedPerRun: z.int().min(0).default(2000),
});

/** The `scanner` section of the config file. */
export const scannerSettingsSchema = z.strictObject({
  endpoints: z
    .strictObject({
      npm: endpoint,
      npmDownloads: endpoint,
      pypi: endpoint,
      pypistats: endpoint,
      github: endpoint,
      osv: endpoint,
    })
    .partial()
    .prefault({}),
  tokens: z.strictObject({ github: tokenReference }).partial().prefault({}),
  rescanHours: z.number().positive().max(8760).default(24),
  startTest: startTestSettingsSchema.prefault({}),
  sources: sourcesSettingsSchema.default({}),
  crawler: crawlerSettingsSchema.prefault({}),
});

export type ScannerSettings = z.output<typeof scannerSettingsSchema>;
export type StartTestSettings = ScannerSettings['startTest'];

/** What a server listed, as plain JSON. */
export interface Listed {
  readonly tools: readonly unknown[];
  readonly prompts: readonly unknown[];
  readonly resources: number;
  readonly instructions?: string;
}

export interface ScanTarget {
  readonly serverId: string;
  readonly name: string;
  readonly source: Source;
  readonly installed?: { readonly name: string; readonly version: string };
  readonly bin?: string;
  readonly args: readonly string[];
  /** Whether its admin lets its install scripts run. The start test's own install does the same. */
  readonly installScripts?: boolean;
  /** From the gateway's own survey. Absent before the first. */
  readonly listed?: Listed;
}

export const VULNERABILITY_SEVERITIES = ['unknown', 'low', 'medium', 'high', 'critical'] as const;
export type VulnerabilitySeverity = (typeof VULNERABILITY_SEVERITIES)[number];

export interface Vulnerability {
  readonly id: string;
  readonly severity: VulnerabilitySeverity;
  readonly summary: string;
}

/** How one look-up went. With both a time and a problem, the last known facts are standing in. */
export interface FactStatus {
  readonly source: FactSourceId;
  /** When the facts in use were fetched, in ISO 8601. Null: never. */
  readonly seenAt: string | null;
  /** Why there are no newer ones, as a sentence. */
  readonly problem: string | null;
}

export const START_OUTCOMES = ['verified', 'needs-credentials', 'failed', 'unsupported'] as const;
export type StartOutcome = (typeof START_OUTCOMES)[number];

export interface StartTest {
  readonly outcome: StartOutcome;
  /** A sentence or two. It may quote the server. */
  readonly reason: string;
  /** Null unless it is verified. */
  readonly listed: { readonly tools: number; readonly prompts: number; readonly resources: number } | null;
  /** ISO 8601. */
  readonly testedAt: string;
}

export interface NameChanges {
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly changed: readonly string[];
}

/** What differs between two start tests' listings. */
export interface SnapshotChanges {
  readonly from: { readonly version: string | null; readonly takenAt: string };
  readonly to: { readonly version: string | null; readonly takenAt: string };
  readonly tools: NameChanges;
  readonly prompts: NameChanges;
  readonly instructions: boolean;
}

/** All that is known about one package or address. */
export interface ScanReport {
  /** The version that it is about. Null for a server that is not a package. */
  readonly version: string | null;
  /** False for a package whose registry entry was never seen: its scores rest on its name alone. */
  readonly identified: boolean;
  /** Both are null for a server that is not a package. Its band is `unscored`. */
  readonly safety: SafetyScore | null;
  readonly quality: QualityScore | null;
  /** Of the package itself, not of its dependencies, worst first. Null: never seen. */
  readonly vulnerabilities: readonly Vulnerability[] | null;
  /** Whether installing it would run its own code. Null: never seen. */
  readonly installScripts: boolean | null;
  readonly facts: readonly FactStatus[];
  readonly startTest: StartTest | null;
  readonly lint: LintReport | null;
}

export interface ScanResult extends ScanReport {
  readonly serverId: string;
  /** The source that it is about, so that a result which was overtaken by an edit can be told apart. */
  readonly source: Source;
  /** The latest difference between its snapshots. Null while they have all been alike. */
  readonly changes: SnapshotChanges | null;
  /** When its facts were last looked up, in ISO 8601. */
  readonly scannedAt: string;
}

/** The scanner as the gateway sees it. */
export interface Scans {
  /** Resolves once the scan is stored as due. `changed` does nothing for a known target with a fresh result. */
  request(target: ScanTarget, why: 'changed' | 'demand'): Promise<void>;
  forget(serverId: string): Promise<void>;
  latest(): Promise<ScanResult[]>;
  /** Hears each new result: the scores first, then again as lint and the start test add to them. */
  /** Another process has changed a scan. */
  wake(): void;
  subscribe(listener: (result: ScanResult) => void): void;
}
