import type { Package, Remote } from '../../core/model/server-json.js';
import type { Layout, Workflows } from '../facts/github-files.js';
import type { Releases, Runs, SilentIssues, Tags } from '../facts/github-history.js';
import type { Owner, Project } from '../facts/github-project.js';
import type { Advisories } from '../facts/osv.js';
import type { Ecosystem } from '../facts/package-identity.js';
import type { Release } from '../facts/release.js';

export interface Unchecked {
  readonly status: 'unchecked';
  readonly reason: string;
  /** Set where nobody was asked because the review is of the file alone. */
  readonly isOffline?: true;
}

export type Seen<Facts> = { readonly facts: Facts } | Unchecked;

interface RepositoryFacts {
  readonly owner: Owner;
  readonly layout: Layout;
  readonly workflows: Workflows;
  readonly readme: { readonly text: string | null };
  readonly lastCommit: { readonly at: string | null };
  readonly releases: Releases;
  readonly tags: Tags;
  readonly contributors: { readonly people: number };
  readonly runs: Runs;
  readonly silentIssues: SilentIssues;
}

export interface Source {
  /** From the file, or else from a package's registry entry. Null: neither names one. */
  readonly url: string | null;
  /** Null: none is named, or it is private or gone. */
  readonly project: Project | null;
}

export interface PackageEvidence {
  readonly package: Package;
  /** Its entry on npm or PyPI, or the sentence that says that there is none. Absent for other registries. */
  readonly release?: Seen<Release | { readonly missing: string }>;
  /** The same for the version that an update replaces. */
  readonly olderRelease?: PackageEvidence['release'];
  readonly advisories: Seen<Advisories & { readonly of: string }>;
}

export type RemoteAnswer =
  | { readonly outcome: 'verified'; readonly tools: readonly string[] }
  | { readonly outcome: 'needs-credentials' | 'failed'; readonly reason: string };

/** What was found out beyond the file. */
export interface Evidence {
  readonly source: Seen<Source>;
  readonly repository: { readonly [Topic in keyof RepositoryFacts]: Seen<RepositoryFacts[Topic]> };
  readonly packages: readonly PackageEvidence[];
  readonly remotes: readonly { readonly remote: Remote; readonly answer: Seen<RemoteAnswer> }[];
}

export const NO_PROJECT = unchecked('There is no public repository to look at.');

export function unchecked(reason: string): Unchecked {
  return { status: 'unchecked', reason };
}

export function isOnNpmOrPypi(registryType: string): registryType is Ecosystem {
  return registryType === 'npm' || registryType === 'pypi';
}

export function factsOf<Facts>(seen: Seen<Facts> | undefined): Facts | undefined {
  return seen && 'facts' in seen ? seen.facts : undefined;
}

export function releaseOf({ release }: Pick<PackageEvidence, 'release'>): Release | undefined {
  const facts = factsOf(release);
  return facts && 'version' in facts ? facts : undefined;
}

/** Gives nothing where the registry has answered, or there is none to ask. */
export function whyNoRelease({ release }: Pick<PackageEvidence, 'release'>): Unchecked | undefined {
  if (!release || 'status' in release) return release;
  return 'missing' in release.facts ? unchecked('Its package is not published.') : undefined;
}

export function unseenRepository(why: Unchecked): Evidence['repository'] {
  return {
    owner: why,
    layout: why,
    workflows: why,
    readme: why,
    lastCommit: why,
    releases: why,
    tags: why,
    contributors: why,
    runs: why,
    silentIssues: why,
  };
}

export function offlineEvidence(server: {
  packages: readonly Package[];
  remotes: readonly Remote[];
}): Evidence {
  const why = { ...unchecked('The review is offline.'), isOffline: true } as const;
  return {
    source: why,
    repository: unseenRepository(why),
    packages: server.packages.map((pkg) => ({
      package: pkg,
      release: isOnNpmOrPypi(pkg.registryType) ? why : undefined,
      advisories: why,
    })),
    remotes: server.remotes.map((remote) => ({ remote, answer: why })),
  };
}
