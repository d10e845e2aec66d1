import type { Listed, ScanReport } from '../core/model/scan.js';
import { type Dossier, findingsOf, versionOf } from './facts/dossier.js';
import { latestOf } from './facts/fields.js';
import type { Repository } from './facts/github.js';
import type { PopularityScale } from './scores/popularity-scale.js';
import type { QualityFacts } from './scores/quality-parts.js';
import { qualityScore } from './scores/quality.js';
import type { SafetyFacts } from './scores/safety-facts.js';
import { safetyScore } from './scores/safety.js';

/** The part of a report that comes from the formulas. */
export type Assessment = Omit<ScanReport, 'startTest' | 'lint'>;

const UNSCORED: Assessment = {
  version: null,
  identified: true,
  safety: null,
  quality: null,
  vulnerabilities: null,
  installScripts: null,
  facts: [],
};

/** Having no repository is a fact, not a gap: there is nothing to archive, star or fork. */
const NO_REPOSITORY: Repository = { isPublic: false, archived: false, stars: 0, forks: 0, openIssues: 0 };

export function countsOf({
  tools,
  prompts,
  resources,
}: Listed): Record<'tools' | 'prompts' | 'resources', number> {
  return { tools: tools.length, prompts: prompts.length, resources };
}

/** What both formulas read. */
export type Facts = SafetyFacts & QualityFacts;

/** What a catalog knows that bears on a package's scores. */
export interface Standing {
  readonly scale?: PopularityScale;
  readonly verifiedNamespace?: string;
}

export function factsOf(dossier: Dossier): Facts {
  const release = dossier.release.facts;
  const seen = dossier.repository.facts;
  const hasNone = release?.repository === null || seen?.isPublic === false;
  const repository = hasNone ? { ...NO_REPOSITORY, ...seen } : seen;
  const activity = latestOf([release?.releasedAt, repository?.pushedAt]);
  return {
    ecosystem: dossier.package.ecosystem,
    name: dossier.package.name,
    lastActivity: activity === undefined ? undefined : new Date(activity),
    weeklyDownloads: dossier.downloads.facts?.lastWeek,
    runnable: release?.runnable,
    deprecation: release?.deprecation,
    installScripts: release?.installScripts,
    archived: repository?.archived,
    repository: release?.repository,
    repositoryIsHidden: seen?.isPublic === false,
    license: release?.license,
    publisher: release?.publisher,
    stars: repository?.stars,
    forks: repository?.forks,
    openIssues: repository?.openIssues,
    hasDescription: release?.hasDescription,
    hasReadme: release?.hasReadme,
    hasLicense: release?.license === undefined ? undefined : release.license !== null,
    tags: release?.keywords && [...release.keywords, ...(repository?.topics ?? [])],
    listed: undefined,
  };
}

/** Puts what was found through both formulas. A server that is not a package has no dossier. */
export function assess(
  dossier: Dossier | undefined,
  listed: Listed | undefined,
  now: Date,
  { scale, verifiedNamespace }: Standing = {},
): Assessment {
  if (!dossier) return UNSCORED;
  const release = dossier.release.facts;
  const facts = { ...factsOf(dossier), verifiedNamespace, listed: listed && countsOf(listed) };
  return {
    version: versionOf(dossier),
    identified: release !== undefined,
    safety: safetyScore(facts, now),
    quality: qualityScore(facts, now, scale),
    vulnerabilities: dossier.advisories.facts?.vulnerabilities ?? null,
    installScripts: release?.hasInstallScripts ?? null,
    facts: findingsOf(dossier).map(({ source, seenAt, problem }) => ({ source, seenAt, problem })),
  };
}
