import type { CatalogScores } from '../../core/model/catalog.js';
import type { StartTest } from '../../core/model/scan.js';
import { assess, type Facts, factsOf } from '../assess.js';
import type { Dossier, Finding } from '../facts/dossier.js';
import { latestOf } from '../facts/fields.js';
import { githubPathOf, type Repository } from '../facts/github.js';
import type { PopularityScale } from '../scores/popularity-scale.js';
import { qualityScore } from '../scores/quality.js';
import { safetyScore } from '../scores/safety.js';
import type { ClaimedVersion } from './claim.js';
import { repositoryKeyOf } from './identity.js';
import { type Launch, launchesOf } from './launch/options.js';

/** A package has a dossier. Of an image or an address, only the repository that its entry names can be looked up. */
export interface LookedUp {
  readonly dossier?: Dossier;
  readonly repository?: Finding<Repository> & { readonly path: string };
}

/** What Gatehouse itself has found out about one package version, image or address. */
export interface Findings extends LookedUp {
  readonly startTest?: StartTest;
}

export interface Subject {
  /** The current one of each source, the leading one first. */
  readonly claims: readonly [ClaimedVersion, ...ClaimedVersion[]];
  readonly launch: Launch | undefined;
  readonly findings: Findings;
}

export interface EntryScores {
  readonly scores: CatalogScores;
  /** The figures that counted, for the popularity scale. */
  readonly stars?: number;
  readonly downloads?: number;
}

/** Scores a launch by what was looked up about it, and by the sources' claims where nothing was. */
export function scoreEntry(subject: Subject, scale: PopularityScale, now: Date): EntryScores {
  const { dossier, startTest = null } = subject.findings;
  const { vulnerabilities, facts: statuses } = assess(dossier, undefined, now);
  const unscored = { safety: null, quality: null, vulnerabilities, facts: statuses, startTest };
  if (subject.claims[0].claim.kind === 'pointer') return { scores: unscored };

  const vouching = vouchingClaims(subject);
  const claimed = claimedFacts(subject, vouching);
  const found = Object.entries(foundFacts(subject, vouching, claimed));
  const facts: Facts = {
    ...claimed,
    ...Object.fromEntries(found.filter(([, value]) => value !== undefined)),
    ...(claimed.deprecation && { deprecation: claimed.deprecation }),
    listed: startTest?.listed ?? undefined,
  };
  return {
    scores: { ...unscored, safety: safetyScore(facts, now), quality: qualityScore(facts, now, scale) },
    stars: facts.stars,
    downloads: facts.weeklyDownloads,
  };
}

/** The claims whose repository is known to be this launch's own. */
function vouchingClaims({ claims, launch }: Subject): ClaimedVersion[] {
  const { claim: lead } = claims[0];
  return claims.filter(
    ({ claim }) =>
      claim.isRepositoryVouched &&
      ((lead.isRepositoryVouched && repositoryKeyOf(claim) === repositoryKeyOf(lead)) ||
        launchesOf(claim.server).some(({ key }) => key === launch?.key)),
  );
}

function foundFacts(
  { claims, findings }: Subject,
  vouching: readonly ClaimedVersion[],
  claimed: Facts,
): Partial<Facts> {
  const pathOf = (url: string | null | undefined): string | undefined =>
    githubPathOf(url ?? '')?.toLowerCase();
  // A repository that nobody vouches for can count against a server, but never for it.
  const believed = (facts: Repository | undefined, path: string | undefined): Repository | undefined =>
    !facts || vouching.some(({ claim }) => pathOf(claim.server.repository?.url) === path)
      ? facts
      : { isPublic: facts.isPublic, archived: facts.archived || undefined };
  const { dossier, repository } = findings;
  if (dossier) {
    const facts = believed(dossier.repository.facts, pathOf(dossier.release.facts?.repository));
    return factsOf({ ...dossier, repository: { ...dossier.repository, facts } });
  }
  const named = claims[0].claim.server.repository?.url;
  const facts =
    repository?.path === pathOf(named) ? believed(repository?.facts, repository?.path) : undefined;
  if (!facts) return {};
  const { isPublic, archived, pushedAt, stars, forks, openIssues, topics = [] } = facts;
  const activity = latestOf([claimed.lastActivity?.toISOString(), pushedAt]);
  return {
    ...(!isPublic && { repository: named, repositoryIsHidden: true }),
    lastActivity: activity === undefined ? undefined : new Date(activity),
    tags: [...(claimed.tags ?? []), ...topics],
    archived,
    stars,
    forks,
    openIssues,
  };
}

function claimedFacts({ claims, launch }: Subject, vouching: readonly ClaimedVersion[]): Facts {
  const [{ claim, status, publishedAt }] = claims;
  const { server } = claim;
  const curated = <Key extends 'owner' | 'license' | 'stars'>(key: Key): (typeof claim)[Key] | undefined =>
    vouching.map((each) => each.claim[key]).find((value) => value !== undefined);
  const kind = launch?.source?.kind;
  const ecosystem = kind === 'npm' || kind === 'pypi' ? kind : undefined;
  // Only a package's registry can say these, and for anything else there is nothing to say.
  const unlessPackage = <Fact>(fact: Fact): Fact | undefined => (ecosystem ? undefined : fact);
  const released = claim.verifiedNamespace === undefined ? null : publishedAt;
  const activity = latestOf([released, ...vouching.map((each) => each.claim.pushedAt)]);
  const hasNoRepository = claims.every((each) => each.claim.server.repository === undefined);
  const license = curated('license');
  return {
    ecosystem,
    name: launch?.key.replace(/^\w+:/, '') ?? server.name,
    deprecation:
      status === 'active' ? unlessPackage(null) : (claim.statusMessage ?? `Its listing is ${status}.`),
    installScripts: unlessPackage({}),
    archived: hasNoRepository ? false : undefined,
    lastActivity: activity === undefined ? undefined : new Date(activity),
    repository: hasNoRepository ? null : vouching[0]?.claim.server.repository?.url,
    license,
    runnable: server.packages.length + server.remotes.length > 0,
    publisher: curated('owner') ?? claim.owner ?? unlessPackage(null),
    verifiedNamespace: claim.verifiedNamespace,
    weeklyDownloads: undefined,
    stars: curated('stars'),
    forks: undefined,
    openIssues: undefined,
    hasDescription: server.description !== '',
    hasLicense: license === undefined ? undefined : true,
    hasReadme: undefined,
    tags: claims.flatMap((each) => each.claim.tags),
    listed: undefined,
  };
}
