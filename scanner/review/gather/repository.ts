import { githubRoute } from '../../facts/endpoints.js';
import type { Ask } from '../../facts/fact-source.js';
import { lookUpLayout, lookUpReadme, lookUpWorkflows } from '../../facts/github-files.js';
import {
  lookUpContributors,
  lookUpLastCommit,
  lookUpReleases,
  lookUpRuns,
  lookUpSilentIssues,
  lookUpTags,
} from '../../facts/github-history.js';
import { lookUpOwner, lookUpProject, type Project } from '../../facts/github-project.js';
import { githubPathOf } from '../../facts/github.js';
import {
  type Evidence,
  type PackageEvidence,
  releaseOf,
  type Seen,
  type Source,
  unchecked,
  unseenRepository,
  whyNoRelease,
} from '../evidence.js';
import { find, type ReviewInquiry } from './inquiry.js';

const NOT_NEEDED = unchecked('An update does not assess the repository again.');

export async function findSource(
  inquiry: ReviewInquiry,
  named: string | undefined,
  packages: readonly Pick<PackageEvidence, 'release'>[],
): Promise<Seen<Source>> {
  const url = named ?? packages.map((found) => releaseOf(found)?.repository).find(Boolean);
  if (!url) {
    const [gap] = packages.flatMap((found) => whyNoRelease(found) ?? []);
    return gap ?? { facts: { url: null, project: null } };
  }
  const path = githubPathOf(url);
  if (path === null) return unchecked('Its repository is not on GitHub, and a review reads no other host.');
  const found = await find(inquiry, githubRoute(inquiry.options), `project ${path}`, (ask) =>
    lookUpProject(ask, path),
  );
  return 'facts' in found ? { facts: { url, project: found.facts.project } } : found;
}

export async function findRepository(
  inquiry: ReviewInquiry,
  project: Project,
  subfolder: string | undefined,
  isFocused: boolean,
): Promise<Evidence['repository']> {
  const route = githubRoute(inquiry.options);
  const topic = <Facts extends object>(
    name: string,
    lookUp: (ask: Ask, project: Project, subfolder?: string) => Promise<Facts>,
  ): Promise<Seen<Facts>> =>
    find(inquiry, route, `${name} ${project.path} ${subfolder ?? ''}`, (ask) =>
      lookUp(ask, project, subfolder),
    );

  const [owner, layout, releases, tags] = await Promise.all([
    topic('owner', lookUpOwner),
    topic('layout', lookUpLayout),
    topic('releases', lookUpReleases),
    topic('tags', lookUpTags),
  ]);
  if (isFocused) return { ...unseenRepository(NOT_NEEDED), owner, layout, releases, tags };
  const [readme, lastCommit, contributors, runs, silentIssues] = await Promise.all([
    topic('readme', lookUpReadme),
    topic('commits', lookUpLastCommit),
    topic('contributors', lookUpContributors),
    topic('runs', lookUpRuns),
    topic('issues', lookUpSilentIssues),
  ]);
  // Last, since it takes a request for each file and may use up the quota.
  const workflows = await topic('workflows', lookUpWorkflows);
  return { owner, layout, releases, tags, readme, lastCommit, contributors, runs, silentIssues, workflows };
}
