import { z } from 'zod';
import type { Ask } from './fact-source.js';
import { fieldsOf, latestOf, tagsOf } from './fields.js';
import { junkAnswer, unlessMissing } from './lookup-error.js';

/** Of one that is gone nothing more is said, so what was last known of it stays. */
export interface Repository {
  readonly isPublic: boolean;
  readonly archived?: boolean;
  /** ISO 8601. */
  readonly pushedAt?: string;
  readonly stars?: number;
  readonly forks?: number;
  /** GitHub counts open pull requests among them. */
  readonly openIssues?: number;
  readonly topics?: readonly string[];
}

const count = z.int().nonnegative().optional();
const answerSchema = z.object({
  archived: z.boolean(),
  private: z.boolean().default(false),
  stargazers_count: count,
  forks_count: count,
  open_issues_count: count,
});

const GITHUB_PREFIX = /^(?:github:|(?:[a-z+]+:\/\/)?(?:[^@/]+@)?(?:www\.)?github\.com[:/]+)/i;
const OWNER_AND_NAME = /^([a-z\d][\w-]{0,38})\/([\w.-]{1,100}?)(?:\.git)?(?:[/#?]|$)/i;

/** `owner/name` from any of the ways in which packages write a GitHub address, npm's bare shorthand included. */
export function githubPathOf(repository: string): string | null {
  const [, owner, name] = OWNER_AND_NAME.exec(repository.trim().replace(GITHUB_PREFIX, '')) ?? [];
  return name === undefined || /^\.+$/.test(name) ? null : `${owner}/${name}`;
}

export function askGithub(ask: Ask, path: string): Promise<unknown> {
  return ask(path, { accept: 'application/vnd.github+json' });
}

/** An answer of another shape must not pass for an empty one. */
export function expecting<T>(schema: z.ZodType<T>, answer: unknown, expected: string): T {
  const { data } = schema.safeParse(answer);
  if (data === undefined) throw junkAnswer(expected);
  return data;
}

export async function lookUpRepository(ask: Ask, path: string): Promise<Repository> {
  const answer = await askGithub(ask, `repos/${path}`).catch(unlessMissing);
  if (answer === undefined) return { isPublic: false };
  const data = expecting(answerSchema, answer, 'a repository');
  return {
    isPublic: !data.private,
    archived: data.archived,
    pushedAt: latestOf([fieldsOf(answer).pushed_at]),
    stars: data.stargazers_count,
    forks: data.forks_count,
    openIssues: data.open_issues_count,
    topics: tagsOf(fieldsOf(answer).topics),
  };
}
