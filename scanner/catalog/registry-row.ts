import { ENTRY_STATUSES } from '../../core/model/catalog.js';
import type { ServerJson } from '../../core/model/server-json.js';
import { readServerJson } from '../../core/server-json/read.js';
import { extensionOf, PUBLISHER_PROVIDED } from '../../core/server-json/toolhive.js';
import { fieldsOf, latestOf, tagsOf, textOf } from '../facts/fields.js';
import { githubPathOf } from '../facts/github.js';
import { serverOfRow } from '../sources/registry.js';
import { type Claim, countOf, type ReadRow } from './claim.js';

const OFFICIAL = 'io.modelcontextprotocol.registry/official';

export function readRegistryRow(row: unknown, source: string): ReadRow {
  const { server } = readServerJson(serverOfRow(row));
  const official = fieldsOf(fieldsOf(fieldsOf(row)._meta)[OFFICIAL]);
  const status = textOf(official.status)?.toLowerCase() ?? server.status;
  return {
    claim: { ...claimOf(server, source), statusMessage: textOf(official.statusMessage) ?? undefined },
    status: ENTRY_STATUSES.find((known) => known === status) ?? 'active',
    isLatest: (official.isLatest ?? official.is_latest) === true,
    publishedAt: latestOf([official.publishedAt, official.published_at]) ?? null,
    updatedAt: latestOf([official.updatedAt, official.updated_at, official.statusChangedAt]),
  };
}

/** Only the source that served a row decides how far it is believed, never the row itself. */
export function claimOf(server: ServerJson, source: string): Claim {
  const declared = extensionOf(server)?.fields;
  const claim: Claim = {
    server,
    kind: 'server',
    isRepositoryVouched: false,
    tools: tagsOf(declared?.tools),
    tags: tagsOf(declared?.tags),
  };
  if (source === 'github-registry') return withGithubBlock(claim);
  if (source !== 'official-registry' || !server.name.includes('/')) return claim;
  const [namespace = ''] = server.name.split('/');
  const [owner] = githubPathOf(server.repository?.url ?? '')?.split('/') ?? [];
  const ownsRepository =
    owner !== undefined && namespace.toLowerCase() === `io.github.${owner.toLowerCase()}`;
  return { ...claim, verifiedNamespace: namespace, isRepositoryVouched: ownsRepository };
}

/** GitHub curates its list, and adds the repository's figures. The README that comes with them is not kept. */
function withGithubBlock(claim: Claim): Claim {
  const { server } = claim;
  const provided = fieldsOf(server._meta?.[PUBLISHER_PROVIDED]);
  const { readme, ...github } = fieldsOf(provided.github);
  const _meta =
    readme === undefined ? server._meta : { ...server._meta, [PUBLISHER_PROVIDED]: { ...provided, github } };
  return {
    ...claim,
    server: {
      ...server,
      _meta,
      title: server.title ?? textOf([github.displayName, github.display_name]) ?? undefined,
    },
    isRepositoryVouched: server.repository !== undefined,
    tags: [...claim.tags, ...tagsOf(github.topics)],
    owner: textOf([github.nameWithOwner, github.name_with_owner])?.split('/')[0],
    license: textOf(github.license, 'name') ?? undefined,
    stars: countOf(github.stargazerCount ?? github.stargazer_count),
    pushedAt: latestOf([github.pushedAt, github.pushed_at]),
  };
}
