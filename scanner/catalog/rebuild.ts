import { popularityScale } from '../scores/popularity-scale.js';
import type { ClaimedListing } from './claim-store.js';
import { scoreEntry } from './entry-scores.js';
import { currentClaims, rowOf, summaryOf } from './entry.js';
import { joinKeysOf, joinListings } from './identity.js';
import { defaultLaunch, launchesOf } from './launch/options.js';
import type { Stores } from './stores.js';

/** Calls share this process, and wait while a batch is scored. */
const BATCH_SIZE = 100;
const ANALYZE_FROM = 1000;
/** The scale stays until a percentile has moved by this share, so that scores do not flicker. */
const SCALE_SLACK = 0.1;

export function batchesOf<Item>(items: readonly Item[], size = BATCH_SIZE): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Joins and scores whatever has changed. It can be cut short at any point, and the next call finishes it. */
export async function rebuildStale(stores: Stores, signal: AbortSignal): Promise<void> {
  const { claims, entries } = stores;
  const changed = await claims.staleIds();
  if (changed.length === 0) return;
  for (const batch of batchesOf(changed)) {
    signal.throwIfAborted();
    const listings = await claims.ofListings(batch);
    await claims.setJoinKeys(
      listings.map(({ versions: [{ listingId, claim }] }) => ({
        id: listingId,
        joinKeys: joinKeysOf(claim),
      })),
    );
  }

  const listings = await claims.joinable();
  const entryIds = joinListings(listings);
  const moves = listings.map((listing) => ({ ...listing, to: entryIds.get(listing.id) ?? listing.id }));
  for (const batch of batchesOf(
    moves.filter(({ entryId, to }) => entryId !== to),
    1000,
  ))
    await claims.move(batch);
  await entries.removeOrphans();
  if (changed.length >= ANALYZE_FROM) await entries.analyze();

  await rescore(
    stores,
    [...new Set((await claims.staleIds()).flatMap((id) => entryIds.get(id) ?? []))],
    signal,
  );
  if (changed.length >= ANALYZE_FROM) await entries.analyze();
  await refreshScale(stores, signal);
}

/** Builds these entries anew from their claims and findings. */
export async function rescore(
  { claims, entries, findings, memos }: Stores,
  ids: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const scale = await memos.scale();
  for (const batch of batchesOf(ids)) {
    signal.throwIfAborted();
    const members = new Map<string, ClaimedListing[]>();
    for (const listing of await claims.ofEntries(batch))
      members.set(listing.entryId ?? '', [...(members.get(listing.entryId ?? '') ?? []), listing]);
    const drafts = [...members].map(([id, listings]) => {
      const current = currentClaims(listings);
      return { id, current, launch: defaultLaunch(launchesOf(current[0].claim.server)) };
    });
    const findingsOf = await findings.about(drafts.map(({ launch }) => launch?.source));
    const now = new Date();
    const rows = drafts.map(({ id, current, launch }) => {
      const subject = { claims: current, launch, findings: findingsOf(launch?.source) };
      const scored = scoreEntry(subject, scale, now);
      return rowOf(summaryOf(id, current, subject, scored), current, scored);
    });
    await entries.write(rows, now);
    await claims.markStale(batch, false);
  }
}

export async function refreshScale(stores: Stores, signal: AbortSignal): Promise<void> {
  const { claims, entries, memos } = stores;
  const [old, scale] = [await memos.scale(), popularityScale(await entries.popularity())];
  const measures = ['stars', 'weeklyDownloads'] as const;
  if (measures.every((measure) => Math.abs(scale[measure] / old[measure] - 1) <= SCALE_SLACK)) return;
  const affected = await entries.withPopularity();
  await claims.markStale(affected);
  await memos.setScale(scale);
  await rescore(stores, affected, signal);
}
