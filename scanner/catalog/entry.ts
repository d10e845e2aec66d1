import type { CatalogClaim, CatalogSummary, CatalogVersion } from '../../core/model/catalog.js';
import { shorten } from '../../core/text/printable.js';
import { githubPathOf } from '../facts/github.js';
import type { ClaimedListing } from './claim-store.js';
import type { StoredClaim } from './claim.js';
import type { EntryScores, Subject } from './entry-scores.js';
import type { EntryRow } from './entry-store.js';
import { inOrderOfLead } from './identity.js';
import { searchable, withoutCommonPrefix } from './search.js';

const NAMES_MCP = /mcp|model.?context.?protocol/i;
const MAX_SUMMARY_LENGTH = 300;
const MAX_WORDS_LENGTH = 1000;

export type Claims = readonly [StoredClaim, ...StoredClaim[]];

/** Each listing's current version, the leading one first. */
export function currentClaims(listings: readonly ClaimedListing[]): Claims {
  const [lead, ...others] = inOrderOfLead(listings.map(({ versions }) => versions[0]));
  if (!lead) throw new Error('An entry has no listing');
  return [lead, ...others];
}

export function summaryOf(
  id: string,
  claims: Claims,
  { launch, findings }: Omit<Subject, 'claims'>,
  { scores }: EntryScores,
): CatalogSummary {
  const [{ claim, status }] = claims;
  const { name, title, description, version } = claim.server;
  return {
    id,
    name,
    title: title === undefined ? null : shorten(title, MAX_SUMMARY_LENGTH),
    description: shorten(description, MAX_SUMMARY_LENGTH),
    version,
    status,
    sources: claims
      .filter((each) => status === 'deleted' || each.status !== 'deleted')
      .map(({ source }) => source),
    launch: launch?.source ?? null,
    safety: scores.safety?.score ?? null,
    quality: scores.quality?.score ?? null,
    band: scores.safety?.band ?? 'unscored',
    enriched: (findings.dossier?.release ?? findings.repository)?.facts !== undefined,
    startTest: scores.startTest?.outcome ?? null,
  };
}

export function rowOf(summary: CatalogSummary, claims: Claims, { stars, downloads }: EntryScores): EntryRow {
  const names = claims.flatMap(({ claim: { server } }) => [withoutCommonPrefix(server.name), server.title]);
  const packages = claims.flatMap(({ claim }) =>
    claim.server.packages.map(({ identifier }) => identifier.replace(/(?<!^)@.*/, '')),
  );
  const prose = claims.flatMap(({ claim }) => [claim.server.description, ...claim.tags]);
  const tools = claims.flatMap(({ claim }) => claim.tools);
  const showsMcp = ({ claim: { kind, server, tags } }: StoredClaim): boolean =>
    kind !== 'other' &&
    (server.packages.length + server.remotes.length > 0 ||
      NAMES_MCP.test(
        [withoutCommonPrefix(server.name), server.title, server.description, ...tags].join(' '),
      ));
  return {
    ...summary,
    repository: githubPathOf(claims[0].claim.server.repository?.url ?? '')?.toLowerCase() ?? null,
    isListed: claims.some(showsMcp),
    nameWords: shorten(searchable(...names), MAX_WORDS_LENGTH),
    words: shorten(searchable(...names, ...packages, ...prose, ...tools), MAX_WORDS_LENGTH),
    stars,
    downloads,
  };
}

export function shownClaim({ source, status, origin, observedAt, claim }: StoredClaim): CatalogClaim {
  const { name, version, description, repository } = claim.server;
  return {
    source,
    name,
    version,
    description,
    status,
    origin,
    observedAt,
    verifiedNamespace: claim.verifiedNamespace ?? null,
    repository: repository?.url ?? null,
    repositoryVouched: claim.isRepositoryVouched,
    license: claim.license ?? null,
    stars: claim.stars ?? null,
    tools: claim.tools,
  };
}

export function versionsOf(listings: readonly ClaimedListing[]): CatalogVersion[] {
  return listings
    .flatMap(({ versions }) => versions)
    .map(({ source, status, publishedAt, claim }) => ({
      source,
      version: claim.server.version,
      status,
      statusMessage: claim.statusMessage ?? null,
      publishedAt,
    }))
    .sort((a, b) => (b.publishedAt ?? '').localeCompare(a.publishedAt ?? ''));
}
