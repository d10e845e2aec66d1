import { createHash } from 'node:crypto';
import type { EntryStatus } from '../../core/model/catalog.js';
import type { ServerJson } from '../../core/model/server-json.js';

/** A server as one row describes it, in the same terms for every source. */
export interface Claim {
  readonly server: ServerJson;
  readonly statusMessage?: string;
  /** `pointer`: a directory's link and nothing more. `other`: its source says that it is no MCP server. */
  readonly kind: 'server' | 'pointer' | 'other';
  /** The namespace whose owner the official registry checked. */
  readonly verifiedNamespace?: string;
  /** Whether anyone but the publisher ties `server.repository` to it. */
  readonly isRepositoryVouched: boolean;
  readonly tools: readonly string[];
  readonly tags: readonly string[];
  /** What a curated source adds about the repository. */
  readonly owner?: string;
  readonly license?: string;
  readonly stars?: number;
  readonly pushedAt?: string;
}

/** One version. Times are in ISO 8601. */
export interface ClaimedVersion {
  readonly claim: Claim;
  readonly status: EntryStatus;
  readonly isLatest: boolean;
  readonly publishedAt: string | null;
}

export interface ReadRow extends ClaimedVersion {
  readonly updatedAt?: string;
}

export interface StoredClaim extends ClaimedVersion {
  readonly listingId: string;
  readonly source: string;
  readonly origin: string;
  readonly observedAt: string;
}

export function listingIdOf(source: string, name: string): string {
  return createHash('sha256').update(`${source} ${name}`).digest('hex').slice(0, 20);
}

/** Stars and the like. Anything else counts as absent. */
export function countOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : undefined;
}
