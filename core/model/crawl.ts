import { z } from 'zod';
import { secureUrl } from './urls.js';

export const sourceKeySchema = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'a source key is up to 40 lower-case letters, digits or hyphens');

export const BUILT_IN_SOURCES = [
  'official-registry',
  'github-registry',
  'docker-catalog',
  'mcpservers-org',
] as const;
export type BuiltInSource = (typeof BUILT_IN_SOURCES)[number];

export const tokenReference = z
  .string()
  .regex(/^\$\{env:[A-Za-z_]\w*\}$/, 'expected ${env:NAME}, so that the token stays out of this file');

const sourceUrl = secureUrl.refine(
  (url) => !/^[^/]*\/\/[^/?#]*@|[?#]/.test(url),
  'expected a URL with no credentials and no query; use "token" for a credential',
);

const sourceSettingsSchema = z.strictObject({
  url: sourceUrl.optional(),
  /** Whether a crawl that names no source reads it. */
  enabled: z.boolean().optional(),
  acknowledgeTerms: z.boolean().default(false),
  token: tokenReference.optional(),
  /** Where it may redirect to, besides its own origin. */
  otherOrigins: z.array(secureUrl.transform((url) => new URL(url).origin)).default([]),
});

/** `scanner.sources` */
export const sourcesSettingsSchema = z
  .record(sourceKeySchema, sourceSettingsSchema)
  .superRefine((sources, context) => {
    for (const [key, { url }] of Object.entries(sources)) {
      if (url !== undefined || BUILT_IN_SOURCES.some((builtIn) => builtIn === key)) continue;
      const message = `a private registry needs a url; the built-in sources are ${BUILT_IN_SOURCES.join(', ')}`;
      context.addIssue({ code: 'custom', path: [key], message });
    }
  });

/** `scanner.crawler` */
export const crawlerSettingsSchema = z.strictObject({
  /** Goes into the User-Agent. */
  contact: z
    .string()
    .regex(/^[ -'*-~]{3,200}$/, 'expected an email address or a URL, in ASCII and with no brackets')
    .optional(),
  /** Source keys, hosts and server names. `*` stands for any text. */
  exclude: z.array(z.string().min(1)).default([]),
  maxRecords: z.int().min(1).default(100),
  /** To one host. The official registry allows three. */
  requestsPerSecond: z.number().min(0.01).max(1000).default(2),
  /** Whether the official registry is read every hour. */
  schedule: z.boolean().default(false),
  /** For looking catalog entries up on npm, PyPI, GitHub and OSV. */
  enrichRequestsPerHour: z.int().min(0).default(200),
});

const SOURCE_FORMATS = ['registry', 'docker', 'sitemap'] as const;
export type SourceFormat = (typeof SOURCE_FORMATS)[number];

/** Where a source's next request starts. */
const positionSchema = z.object({
  /** The address that the rest is about. A position is void once its source moves. */
  url: z.string(),
  cursor: z.string().optional(),
  /** The last row that was taken from the page at `cursor`, where a bound cut it short. */
  after: z.string().optional(),
  /** When the pass under way began, and when the last whole one did. */
  passStartedAt: z.iso.datetime({ offset: true }).optional(),
  updatedSince: z.iso.datetime({ offset: true }).optional(),
  /** The end of a pause that the source asked for. */
  notBefore: z.iso.datetime({ offset: true }).optional(),
});
export type Position = z.output<typeof positionSchema>;

/** The unit of an artifact: rows as one source gave them, stored together with the place to go on from. */
export const artifactPageSchema = z.object({
  source: sourceKeySchema,
  format: z.enum(SOURCE_FORMATS),
  origin: z.string().max(2000),
  observedAt: z.iso.datetime({ offset: true }),
  rows: z.array(z.unknown()),
  /** Every name that the source has, where removal shows only as absence. */
  roster: z.array(z.string()).optional(),
  next: positionSchema.optional(),
});
export type ArtifactPage = z.output<typeof artifactPageSchema>;

export interface SourceReport {
  readonly key: string;
  readonly records: number;
  /** Whether its end was reached. */
  readonly complete: boolean;
  /** The bound that stopped it, from which the next run continues. */
  readonly bound: 'records' | 'run-records' | 'requests' | 'bytes' | 'time' | null;
  /** What went wrong, as a sentence. */
  readonly problem: string | null;
}

export interface CrawlReport {
  readonly sources: readonly SourceReport[];
  readonly requests: number;
  readonly bytes: number;
}
