import { z } from 'zod';
import type { Ask } from './fact-source.js';
import { askGithub, expecting } from './github.js';
import { unlessMissing } from './lookup-error.js';

/** A public repository, as a review needs it. */
export interface Project {
  /** `owner/name` as it is called today, which differs from what was asked after a rename. */
  readonly path: string;
  readonly id: number;
  readonly owner: string;
  readonly isOwnedByOrganization: boolean;
  readonly defaultBranch: string;
  readonly archived: boolean;
  readonly createdAt: string;
  readonly stars: number;
  /** An SPDX id, `NOASSERTION` for a licence that GitHub does not recognise, or null for none. */
  readonly license: string | null;
}

export interface Owner {
  readonly createdAt: string;
  /** An organization's website, if it has proved to GitHub that the domain is its own. */
  readonly verifiedSite: string | null;
}

export const githubTime = z.iso.datetime({ offset: true });

const repositorySchema = z.object({
  id: z.int(),
  full_name: z.string().regex(/^[\w-]+\/[\w.-]+$/),
  owner: z.object({ login: z.string().regex(/^[\w-]+$/), type: z.string() }),
  private: z.boolean(),
  archived: z.boolean(),
  default_branch: z.string(),
  created_at: githubTime,
  stargazers_count: z.int(),
  license: z.object({ spdx_id: z.string().nullable() }).nullable(),
});

const ownerSchema = z.object({
  created_at: githubTime,
  blog: z.string().nullish(),
  is_verified: z.boolean().optional(),
});

/** `project` is null for a repository that is private or gone. */
export async function lookUpProject(ask: Ask, path: string): Promise<{ project: Project | null }> {
  const answer = await askGithub(ask, `repos/${path}`).catch(unlessMissing);
  const found = answer === undefined ? undefined : expecting(repositorySchema, answer, 'a repository');
  if (!found || found.private) return { project: null };
  return {
    project: {
      path: found.full_name,
      id: found.id,
      owner: found.owner.login,
      isOwnedByOrganization: found.owner.type === 'Organization',
      defaultBranch: found.default_branch,
      archived: found.archived,
      createdAt: found.created_at,
      stars: found.stargazers_count,
      license: found.license && (found.license.spdx_id ?? 'NOASSERTION'),
    },
  };
}

export async function lookUpOwner(ask: Ask, { owner, isOwnedByOrganization }: Project): Promise<Owner> {
  const answer = await askGithub(ask, `${isOwnedByOrganization ? 'orgs' : 'users'}/${owner}`);
  const found = expecting(ownerSchema, answer, 'an account');
  return { createdAt: found.created_at, verifiedSite: (found.is_verified && found.blog) || null };
}
