import type pg from 'pg';
import semver from 'semver';
import type { EntryStatus, ImportReport } from '../../core/model/catalog.js';
import type { ArtifactPage } from '../../core/model/crawl.js';
import { storable } from '../../core/text/printable.js';
import { type Claim, listingIdOf, type ReadRow, type StoredClaim } from './claim.js';
import { dockerNameOf } from './docker-row.js';
import type { Joinable } from './identity.js';
import { launchesOf } from './launch/options.js';

export type Tally = Required<Pick<ImportReport, 'added' | 'changed' | 'removed'>>;

export interface Listing extends Joinable {
  readonly entryId: string | null;
}

interface ClaimRow {
  listing_id: string;
  entry_id: string | null;
  source: string;
  status: EntryStatus;
  is_latest: boolean;
  published_at: Date | null;
  observed_at: Date;
  origin: string;
  claim: string;
}

/** A listing's versions. The current one is first, and the others follow from the newest. */
export type Versions = readonly [StoredClaim, ...StoredClaim[]];

export interface ClaimedListing {
  readonly entryId: string | null;
  readonly versions: Versions;
}

const WRITE = `
  WITH incoming AS (
    SELECT i.*, old.claim IS NULL AS is_new,
           (old.claim, old.status, old.is_latest) IS DISTINCT FROM (i.claim, i.status, i.is_latest) AS differs
    FROM json_to_recordset($1) AS i(listing_id text, name text, version text, status text, is_latest boolean,
                                    published_at timestamptz, changed_at timestamptz, launch_keys text[], claim text)
    LEFT JOIN LATERAL (SELECT * FROM catalog_claims c WHERE (c.listing_id, c.version) = (i.listing_id, i.version) LIMIT 1) old ON true
    WHERE old.claim IS NULL OR (i.changed_at, $4::timestamptz) >= (old.changed_at, old.observed_at)
  ), listings AS (
    INSERT INTO catalog_listings (id, source, name, join_keys, is_stale)
    SELECT DISTINCT listing_id, $2, name, '{}'::text[], true FROM incoming WHERE differs OR $5
    ON CONFLICT (id) DO UPDATE SET is_stale = true
  ), claims AS (
    INSERT INTO catalog_claims (listing_id, version, status, is_latest, published_at, changed_at, observed_at, origin, launch_keys, claim)
    SELECT listing_id, version, status, is_latest, published_at, changed_at, $4, $3, launch_keys, claim FROM incoming
    ON CONFLICT (listing_id, version) DO UPDATE SET
      (status, is_latest, published_at, changed_at, observed_at, origin, launch_keys, claim) =
      (excluded.status, excluded.is_latest, excluded.published_at, excluded.changed_at, excluded.observed_at,
       excluded.origin, excluded.launch_keys, excluded.claim)
  )
  SELECT count(*) FILTER (WHERE is_new)::int AS added, count(*) FILTER (WHERE differs AND NOT is_new)::int AS changed FROM incoming`;

const REMOVE_ABSENT = `
  WITH gone AS (
    UPDATE catalog_claims c SET status = 'deleted', changed_at = $3, observed_at = $3 FROM catalog_listings l
    WHERE l.id = c.listing_id AND l.source = $1 AND l.name <> ALL($2) AND c.status <> 'deleted' AND c.observed_at < $3
    RETURNING l.id
  )
  UPDATE catalog_listings SET is_stale = true WHERE id IN (SELECT id FROM gone)`;

/** The only writer of the `catalog_claims` and `catalog_listings` tables. */
export class ClaimStore {
  constructor(private readonly pool: pg.Pool) {}

  /** Writing the same rows again changes nothing, and an older reading never replaces a newer one. */
  async write(
    { source, format, origin, observedAt, roster }: ArtifactPage,
    rows: readonly ReadRow[],
  ): Promise<Tally> {
    const records = rows.map(({ claim, status, isLatest, publishedAt, updatedAt }) => ({
      listing_id: listingIdOf(source, claim.server.name),
      name: claim.server.name,
      version: claim.server.version,
      status,
      is_latest: isLatest,
      published_at: publishedAt !== null && isPlausible(publishedAt) ? publishedAt : null,
      // A time in the future would shut every later change out.
      changed_at:
        updatedAt !== undefined && isPlausible(updatedAt) && updatedAt < observedAt ? updatedAt : observedAt,
      launch_keys: launchesOf(claim.server).map(({ key }) => storable(key)),
      claim: JSON.stringify(claim),
    }));
    const distinct = new Map(records.map((record) => [`${record.listing_id} ${record.version}`, record]));
    // Docker's current version is the one seen last, so even an unchanged row can change its entry.
    const values = [
      JSON.stringify([...distinct.values()]),
      source,
      storable(origin),
      observedAt,
      format === 'docker',
    ];
    const [tally = { added: 0, changed: 0 }] = (await this.pool.query<Tally>(WRITE, values)).rows;
    const gone =
      roster &&
      (await this.pool.query(REMOVE_ABSENT, [source, roster.map(storable).map(dockerNameOf), observedAt]));
    return { added: tally.added, changed: tally.changed, removed: gone?.rowCount ?? 0 };
  }

  ofListings(ids: readonly string[]): Promise<ClaimedListing[]> {
    return this.read('l.id = ANY($1)', ids);
  }

  ofEntries(ids: readonly string[]): Promise<ClaimedListing[]> {
    return this.read('l.entry_id = ANY($1)', ids);
  }

  /** Every listing that names one of these packages or addresses in any version. */
  naming(launchKeys: readonly string[]): Promise<ClaimedListing[]> {
    return this.read('l.id IN (SELECT listing_id FROM catalog_claims WHERE launch_keys && $1)', launchKeys);
  }

  /** By its id, its name, or Docker's short name for it. */
  async find(reference: string): Promise<Listing[]> {
    const text = storable(reference);
    return this.listings('entry_id IS NOT NULL AND (id = $1 OR name = ANY($2))', [
      text,
      [text, dockerNameOf(text)],
    ]);
  }

  joinable(): Promise<Listing[]> {
    return this.listings('true', []);
  }

  async staleIds(): Promise<string[]> {
    return (await this.pool.query<{ id: string }>('SELECT id FROM catalog_listings WHERE is_stale')).rows.map(
      ({ id }) => id,
    );
  }

  async setJoinKeys(listings: readonly Omit<Joinable, 'source'>[]): Promise<void> {
    await this.pool.query(
      `UPDATE catalog_listings l SET join_keys = i."joinKeys" FROM json_to_recordset($1) AS i(id text, "joinKeys" text[])
       WHERE l.id = i.id AND l.id = ANY($2) AND l.join_keys <> i."joinKeys"`,
      [JSON.stringify(listings), listings.map(({ id }) => id)],
    );
  }

  /** The listings that they leave behind are marked too, since their entry has changed. */
  async move(moves: readonly (Listing & { readonly to: string })[]): Promise<void> {
    await this.markStale(moves.flatMap(({ entryId }) => entryId ?? []));
    await this.pool.query(
      `UPDATE catalog_listings l SET entry_id = i.entry_id, is_stale = true FROM unnest($1::text[], $2::text[]) AS i(id, entry_id)
       WHERE l.id = i.id AND l.id = ANY($1)`,
      [moves.map(({ id }) => id), moves.map(({ to }) => to)],
    );
  }

  async markStale(entryIds: readonly string[], isStale = true): Promise<void> {
    await this.pool.query('UPDATE catalog_listings SET is_stale = $2 WHERE entry_id = ANY($1)', [
      entryIds,
      isStale,
    ]);
  }

  async countsBySource(): Promise<Map<string, number>> {
    const sql = 'SELECT source, count(*)::int FROM catalog_listings GROUP BY source';
    const { rows } = await this.pool.query<{ source: string; count: number }>(sql);
    return new Map(rows.map(({ source, count }) => [source, count]));
  }

  private async listings(where: string, values: unknown[]): Promise<Listing[]> {
    const columns = 'id, source, join_keys AS "joinKeys", entry_id AS "entryId"';
    return (await this.pool.query<Listing>(`SELECT ${columns} FROM catalog_listings WHERE ${where}`, values))
      .rows;
  }

  private async read(where: string, values: readonly string[]): Promise<ClaimedListing[]> {
    const { rows } = await this.pool.query<ClaimRow>(
      `SELECT l.entry_id, l.source, c.* FROM catalog_listings l,
       LATERAL (SELECT listing_id, status, is_latest, published_at, observed_at, origin, claim
                FROM catalog_claims WHERE listing_id = l.id OFFSET 0) c WHERE ${where}`,
      [values],
    );
    const listings = new Map<string, { entryId: string | null; versions: [StoredClaim, ...StoredClaim[]] }>();
    for (const row of rows) {
      const known = listings.get(row.listing_id);
      if (known) known.versions.push(storedClaimOf(row));
      else listings.set(row.listing_id, { entryId: row.entry_id, versions: [storedClaimOf(row)] });
    }
    for (const { versions } of listings.values()) versions.sort(currentFirst);
    return [...listings.values()];
  }
}

function isPlausible(time: string): boolean {
  return /^2\d{3}-/.test(time);
}

function storedClaimOf(row: ClaimRow): StoredClaim {
  return {
    listingId: row.listing_id,
    source: row.source,
    status: row.status,
    isLatest: row.is_latest,
    publishedAt: row.published_at?.toISOString() ?? null,
    observedAt: row.observed_at.toISOString(),
    origin: row.origin,
    claim: JSON.parse(row.claim) as Claim,
  };
}

/** A sync brings a new version without always bringing the old one's loss of `isLatest`, so several can have it. */
function currentFirst(a: StoredClaim, b: StoredClaim): number {
  const [first, second] = [a, b].map(({ claim }) => semver.valid(claim.server.version));
  return (
    Number(a.status === 'deleted') - Number(b.status === 'deleted') ||
    Number(b.isLatest) - Number(a.isLatest) ||
    (first && second ? semver.rcompare(first, second) : 0) ||
    (b.publishedAt ?? '').localeCompare(a.publishedAt ?? '') ||
    b.observedAt.localeCompare(a.observedAt)
  );
}
