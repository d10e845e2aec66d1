import type { ProposalRequest, ServerProposal } from '../../core/model/catalog.js';
import { InputError, NotFoundError, OperatorError } from '../../core/model/errors.js';
import { readServerJson } from '../../core/server-json/read.js';
import { quoted } from '../../core/text/printable.js';
import { pinnedReference } from '../facts/package-identity.js';
import type { ClaimedListing } from './claim-store.js';
import { dockerNameOf, fitForReview } from './docker-row.js';
import { lookUp } from './enrich.js';
import { scoreEntry, type Subject } from './entry-scores.js';
import { currentClaims } from './entry.js';
import type { KeeperOptions } from './keeper.js';
import { buildLaunch } from './launch/build.js';
import { claimOf } from './registry-row.js';
import type { Stores } from './stores.js';

interface Found {
  readonly entryId: string;
  /** All of the entry's, and those of them that bear the name. */
  readonly listings: readonly ClaimedListing[];
  readonly named: readonly ClaimedListing[];
}

/** By an id or a name. A name that two sources give to different servers is refused, not guessed at. */
export async function findListing({ claims }: Stores, reference: string): Promise<Found> {
  const matches = await claims.find(reference);
  const entryId = matches[0]?.entryId;
  if (!entryId)
    throw new NotFoundError(
      `The catalog has no entry ${quoted(reference)}. Find its name with: gatehouse catalog search TEXT`,
    );
  if (matches.some((match) => match.entryId !== entryId)) {
    const choices = matches.map(({ id, source }) => `${id} (${source})`).join(', ');
    throw new InputError(
      `Several servers are named ${quoted(reference)}. Give one of their ids: ${choices}.`,
    );
  }
  const listings = await claims.ofEntries([entryId]);
  const named = listings.filter(({ versions }) => matches.some(({ id }) => id === versions[0].listingId));
  return { entryId, listings, named: reference === entryId ? listings : named };
}

export async function propose(
  request: ProposalRequest,
  { stores, researcher, signal }: KeeperOptions,
): Promise<ServerProposal> {
  const { claims, warnings } = await claimsFor(request, stores);
  const { server } = claims[0].claim;
  const isRewritten = request.entry !== undefined && server.name.startsWith(dockerNameOf(''));
  const serverJson = isRewritten ? fitForReview(server) : server;
  const { launch, source, ...built } = buildLaunch(serverJson, request);
  const { kind, reference } = source;
  const isPackage = kind === 'npm' || kind === 'pypi';
  const needsPin = isPackage && launch.version === undefined;

  const stored = (await stores.findings.about([source]))(source);
  const dossier = request.lookUp || needsPin ? await lookUp(researcher, source, signal) : stored.dossier;
  const latest = dossier?.release.facts?.version;
  if (needsPin && latest === undefined)
    throw new OperatorError(
      `It names no exact version of ${reference}, and none can be pinned. ${dossier?.release.problem ?? ''}`,
    );
  const pinned =
    needsPin && latest !== undefined ? { [kind]: pinnedReference(kind, reference, latest) } : undefined;
  const isFloating =
    kind === 'image' && !reference.includes('@') && (launch.version ?? 'latest') === 'latest';
  const notes = [
    ...warnings,
    ...(pinned ? [`It names no exact version, so the registry's latest, ${latest}, was pinned.`] : []),
    ...(isFloating
      ? ['Its image has no version or digest, so what is pulled can differ from what was reviewed.']
      : []),
    ...built.notes,
  ];
  const { scores } = scoreEntry(
    { claims, launch, findings: { ...stored, dossier } },
    await stores.memos.scale(),
    new Date(),
  );
  return { ...built, entry: { ...built.entry, ...pinned }, notes, scores, serverJson };
}

async function claimsFor(
  { entry, version, serverJson }: ProposalRequest,
  stores: Stores,
): Promise<{ claims: Subject['claims']; warnings: string[] }> {
  if (entry === undefined) {
    const claim = claimOf(readServerJson(serverJson).server, 'file');
    return {
      claims: [{ claim, status: claim.server.status ?? 'active', isLatest: true, publishedAt: null }],
      warnings: [],
    };
  }
  const { listings, named } = await findListing(stores, entry);
  const all = named.flatMap(({ versions }) => versions);
  const chosen =
    version === undefined
      ? currentClaims(named)[0]
      : all.find(({ claim }) => claim.server.version === version);
  if (!chosen) {
    const known = all.slice(0, 10).map(({ claim }) => claim.server.version);
    throw new NotFoundError(
      `${quoted(entry)} has no version ${quoted(version ?? '')}. Its newest are ${known.join(', ')}.`,
    );
  }
  const claims = [
    chosen,
    ...currentClaims(listings).filter(({ listingId }) => listingId !== chosen.listingId),
  ] as const;
  const warnings = claims
    .filter(({ status }) => status !== 'active')
    .map(
      ({ source, status, claim }) =>
        `${source} lists it as ${status}${claim.statusMessage ? `: ${quoted(claim.statusMessage)}` : '.'}`,
    );
  if (chosen.status === 'deleted')
    throw new InputError(
      `${warnings[0]} A registry deletes malware and spam too, so it is not added from the catalog.`,
    );
  return { claims, warnings };
}
