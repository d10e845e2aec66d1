import { storable } from '../../core/text/printable.js';
import { githubPathOf } from '../facts/github.js';
import type { Claim, StoredClaim } from './claim.js';
import { defaultLaunch, launchesOf } from './launch/options.js';

export interface Joinable {
  readonly id: string;
  readonly source: string;
  readonly joinKeys: readonly string[];
}

const PRECEDENCE = ['official-registry', 'github-registry', 'docker-catalog'];

/** `owner/name`, with the folder where the repository holds several servers. */
export function repositoryKeyOf({ server: { repository } }: Claim): string | undefined {
  const path = repository && githubPathOf(repository.url);
  const folder = (repository?.subfolder ?? '').replace(/^[./]+/, '').replace(/\/$/, '');
  return path ? `repository:${path}/${folder}`.toLowerCase().slice(0, 600) : undefined;
}

/**
 * What would be run, and a repository that somebody vouches for. Anyone can name any repository, or list a
 * well-known package behind their own, so neither of those joins anything.
 */
export function joinKeysOf(claim: Claim): string[] {
  const launches = launchesOf(claim.server);
  const keys = [
    (defaultLaunch(launches) ?? launches[0])?.key,
    claim.isRepositoryVouched ? repositoryKeyOf(claim) : undefined,
  ];
  return keys.filter((key) => key !== undefined).map(storable);
}

function byPrecedence(a: Pick<Joinable, 'source'>, b: Pick<Joinable, 'source'>): number {
  const rank = (source: string): number =>
    PRECEDENCE.includes(source) ? PRECEDENCE.indexOf(source) : PRECEDENCE.length;
  return rank(a.source) - rank(b.source) || a.source.localeCompare(b.source);
}

/** The claim that an entry takes its name and launch from comes first. */
export function inOrderOfLead(claims: readonly StoredClaim[]): StoredClaim[] {
  return claims.toSorted(
    (a, b) => Number(a.status === 'deleted') - Number(b.status === 'deleted') || byPrecedence(a, b),
  );
}

/**
 * Gives each listing the id of its entry, whatever order they come in. Two names in one source are two servers,
 * so they are never joined, and a key that they share joins neither of them to anything.
 */
export function joinListings(listings: readonly Joinable[]): Map<string, string> {
  const groups = new Map(listings.map((listing) => [listing.id, [listing]]));
  const holders = new Map<string, Joinable[]>();
  for (const listing of listings) {
    for (const key of listing.joinKeys) {
      if (holders.has(key)) holders.get(key)?.push(listing);
      else holders.set(key, [listing]);
    }
  }
  const shared = [...holders].filter(([, held]) => held.length > 1).sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [, held] of shared) {
    const counts = new Map<string, number>();
    for (const { source } of held) counts.set(source, (counts.get(source) ?? 0) + 1);
    const [first, ...others] = held.filter(({ source }) => counts.get(source) === 1).sort(byPrecedence);
    for (const other of others) {
      const merged = [...new Set([first, other].flatMap((listing) => groups.get(listing?.id ?? '') ?? []))];
      if (new Set(merged.map(({ source }) => source)).size < merged.length) continue;
      merged.sort(byPrecedence);
      for (const { id } of merged) groups.set(id, merged);
    }
  }
  return new Map([...groups].map(([id, [leader]]) => [id, leader?.id ?? id]));
}
