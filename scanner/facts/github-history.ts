import { z } from 'zod';
import { shorten } from '../../core/text/printable.js';
import type { Ask } from './fact-source.js';
import { latestOf } from './fields.js';
import { askGithub, expecting } from './github.js';
import { githubTime, type Project } from './github-project.js';

export interface Releases {
  /** The latest first. */
  readonly releases: readonly { readonly tag: string; readonly notes: string }[];
}

export interface Tags {
  readonly tags: readonly { readonly name: string; readonly commit: string }[];
}

export interface Runs {
  /** The latest finished run of each workflow on the default branch. */
  readonly runs: readonly { readonly name: string; readonly event: string; readonly conclusion: string }[];
}

export interface SilentIssues {
  /** Open issues from outsiders on which nobody has commented. */
  readonly issues: readonly { readonly number: number; readonly openedAt: string }[];
  readonly isComplete: boolean;
}

const PAGE = 100;
const MAX_ISSUE_PAGES = 3;
const MAX_NOTES_LENGTH = 300;
const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

const account = z.object({ type: z.string() });
const commitsSchema = z.array(
  z.object({ commit: z.object({ committer: z.object({ date: githubTime }).nullable() }) }),
);
const releasesSchema = z.array(
  z.object({ tag_name: z.string(), draft: z.boolean(), body: z.string().nullish() }),
);
const tagsSchema = z.array(z.object({ name: z.string(), commit: z.object({ sha: z.string() }) }));
const runsSchema = z.object({
  workflow_runs: z.array(
    z.object({
      workflow_id: z.int(),
      name: z.string().nullish(),
      event: z.string(),
      conclusion: z.string().nullable(),
    }),
  ),
});
const issuesSchema = z.array(
  z.object({
    number: z.int(),
    comments: z.int(),
    created_at: githubTime,
    author_association: z.string().optional(),
    user: account.nullable(),
    pull_request: z.unknown().optional(),
  }),
);

/** `pushed_at` would not do: a bot's branch moves it too. */
export async function lookUpLastCommit(ask: Ask, { path }: Project): Promise<{ at: string | null }> {
  const commits = expecting(
    commitsSchema,
    await askGithub(ask, `repos/${path}/commits?per_page=5`),
    'a list of commits',
  );
  return { at: latestOf(commits.map(({ commit }) => commit.committer?.date)) ?? null };
}

export async function lookUpReleases(ask: Ask, { path }: Project): Promise<Releases> {
  const answer = await askGithub(ask, `repos/${path}/releases?per_page=30`);
  const published = expecting(releasesSchema, answer, 'a list of releases').filter(({ draft }) => !draft);
  return {
    releases: published.map(({ tag_name: tag, body }) => ({
      tag,
      notes: shorten((body ?? '').replaceAll(/\s+/g, ' ').trim(), MAX_NOTES_LENGTH),
    })),
  };
}

export async function lookUpTags(ask: Ask, { path }: Project): Promise<Tags> {
  const tags = expecting(
    tagsSchema,
    await askGithub(ask, `repos/${path}/tags?per_page=${PAGE}`),
    'a list of tags',
  );
  return { tags: tags.map(({ name, commit }) => ({ name, commit: commit.sha })) };
}

export async function lookUpContributors(ask: Ask, { path }: Project): Promise<{ people: number }> {
  const answer = await askGithub(ask, `repos/${path}/contributors?per_page=${PAGE}`);
  const accounts = expecting(z.array(account), answer, 'a list of contributors');
  return { people: accounts.filter(({ type }) => type !== 'Bot').length };
}

export async function lookUpRuns(ask: Ask, { path, defaultBranch: branch }: Project): Promise<Runs> {
  const query = new URLSearchParams({ branch, status: 'completed', per_page: '50' });
  const answer = await askGithub(ask, `repos/${path}/actions/runs?${query.toString()}`);
  const latest = new Map<number, Runs['runs'][number]>();
  for (const run of expecting(runsSchema, answer, 'a list of workflow runs').workflow_runs) {
    const { workflow_id: id, name, event, conclusion } = run;
    // A fork's branch may bear the same name, and a run that was called off says nothing.
    const counts =
      !event.startsWith('pull_request') && conclusion && !['cancelled', 'skipped'].includes(conclusion);
    if (counts && !latest.has(id)) latest.set(id, { name: name ?? String(id), event, conclusion });
  }
  return { runs: [...latest.values()] };
}

export async function lookUpSilentIssues(ask: Ask, { path }: Project): Promise<SilentIssues> {
  const issues: SilentIssues['issues'][number][] = [];
  for (let page = 1; page <= MAX_ISSUE_PAGES; page++) {
    const query = `state=open&sort=comments&direction=asc&per_page=${PAGE}&page=${page}`;
    const found = expecting(
      issuesSchema,
      await askGithub(ask, `repos/${path}/issues?${query}`),
      'a list of issues',
    );
    const silent = found.filter(({ comments }) => comments === 0);
    for (const {
      number,
      created_at: openedAt,
      user,
      author_association: role = '',
      pull_request: pull,
    } of silent)
      if (!pull && user?.type !== 'Bot' && !INSIDERS.includes(role)) issues.push({ number, openedAt });
    if (silent.length < PAGE) return { issues, isComplete: true };
  }
  return { issues, isComplete: false };
}
