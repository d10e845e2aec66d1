import type pg from 'pg';
import type { CatalogSummary } from '../../core/model/catalog.js';
import type { Source } from '../../core/model/server.js';
import type { PopularityScale } from '../scores/popularity-scale.js';

export interface EntryRow extends CatalogSummary {
  readonly repository: string | null;
  readonly isListed: boolean;
  readonly nameWords: string;
  readonly words: string;
  readonly stars?: number;
  readonly downloads?: number;
}

export interface Candidate {
  readonly id: string;
  readonly source: Source;
  readonly repository: string | null;
}

const COLUMNS = [
  'name',
  'title',
  'description',
  'version',
  'status',
  'sources',
  'launch_kind',
  'launch',
  'repository',
  'is_listed',
  'name_words',
  'words',
  'safety',
  'quality',
  'band',
  'stars',
  'downloads',
  'is_enriched',
  'start_test',
  'scored_at',
];

const WRITE = `
  INSERT INTO catalog_entries SELECT * FROM json_populate_recordset(NULL::catalog_entries, $1)
  ON CONFLICT (id) DO UPDATE SET (${COLUMNS.join()}) = (${COLUMNS.map((name) => `excluded.${name}`).join()})`;

const CANDIDATES = `
  SELECT e.id, e.repository, json_build_object('kind', e.launch_kind, 'reference', e.launch) AS source, f.tested_at AS "testedAt"
  FROM catalog_entries e LEFT JOIN catalog_findings f ON (f.kind, f.reference) = (e.launch_kind, e.launch)`;
const IS_SHOWN = `e.is_listed AND e.status <> 'deleted'`;

/** The only writer of the `catalog_entries` table. */
export class EntryStore {
  constructor(private readonly pool: pg.Pool) {}

  async write(entries: readonly EntryRow[], now: Date): Promise<void> {
    const records = entries.map(({ launch, isListed, nameWords, enriched, startTest, ...rest }) => ({
      ...rest,
      launch_kind: launch?.kind,
      launch: launch?.reference,
      is_listed: isListed,
      name_words: nameWords,
      is_enriched: enriched,
      start_test: startTest,
      scored_at: now,
    }));
    await this.pool.query(WRITE, [JSON.stringify(records)]);
  }

  /** Those whose listings have all joined other entries. */
  async removeOrphans(): Promise<void> {
    await this.pool.query(
      'DELETE FROM catalog_entries e USING catalog_listings l WHERE l.id = e.id AND l.entry_id <> e.id',
    );
  }

  /** Returns when it was scored. */
  async open(id: string): Promise<Date | undefined> {
    const sql = 'UPDATE catalog_entries SET opened_at = now() WHERE id = $1 RETURNING scored_at';
    return (await this.pool.query<{ scored_at: Date }>(sql, [id])).rows[0]?.scored_at;
  }

  async popularity(): Promise<Record<keyof PopularityScale, number[]>> {
    const known = (column: string): string =>
      `coalesce(array_agg(${column}) FILTER (WHERE ${column} IS NOT NULL), '{}')`;
    const { rows } = await this.pool.query<Record<keyof PopularityScale, number[]>>(
      `SELECT ${known('stars')} AS stars, ${known('downloads')} AS "weeklyDownloads" FROM catalog_entries e WHERE ${IS_SHOWN}`,
    );
    return rows[0] ?? { stars: [], weeklyDownloads: [] };
  }

  withPopularity(): Promise<string[]> {
    return this.ids('stars > 0 OR downloads > 0', []);
  }

  scoredBefore(time: Date): Promise<string[]> {
    return this.ids('scored_at < $1', [time]);
  }

  launching({ kind, reference }: Source): Promise<string[]> {
    return this.ids('launch_kind = $1 AND launch = $2', [kind, reference]);
  }

  /** Installed entries, then those opened lately, then the rest from the most promising. */
  async nextToEnrich(
    installed: readonly string[],
    times: Record<'wantedBefore' | 'othersBefore', Date>,
  ): Promise<(Candidate & { isWanted: boolean }) | undefined> {
    const isWanted = `(e.id = ANY($1) OR coalesce(e.opened_at > $2, false))`;
    const { rows } = await this.pool.query<Candidate & { isWanted: boolean }>(
      `${CANDIDATES.replace('SELECT', `SELECT ${isWanted} AS "isWanted",`)}
       WHERE (e.launch_kind IN ('npm', 'pypi') OR (e.launch IS NOT NULL AND e.repository IS NOT NULL))
         AND (${isWanted} OR ${IS_SHOWN})
         AND (f.enriched_at IS NULL OR f.enriched_at < CASE WHEN NOT ${isWanted} THEN $3::timestamptz
              WHEN e.is_enriched THEN $2 ELSE now() - interval '1 hour' END)
       ORDER BY e.id = ANY($1) DESC, ${isWanted} DESC, f.enriched_at NULLS FIRST, e.opened_at DESC NULLS LAST, e.quality DESC, e.id
       LIMIT 1`,
      [installed, times.wantedBefore, times.othersBefore],
    );
    return rows[0];
  }

  /** A package is not run, even for a test, before its registry has described it. */
  async testable(): Promise<(Candidate & { testedAt: string | null })[]> {
    const { rows } = await this.pool.query<Candidate & { testedAt: Date | null }>(
      `${CANDIDATES} WHERE ${IS_SHOWN} AND (e.launch_kind = 'url' OR (e.launch_kind <> 'image' AND e.is_enriched)) ORDER BY e.quality DESC, e.id`,
    );
    return rows.map((row) => ({ ...row, testedAt: row.testedAt?.toISOString() ?? null }));
  }

  /** After a large import the planner's figures are far off, and stay so until autovacuum comes by. */
  async analyze(): Promise<void> {
    await this.pool.query('ANALYZE catalog_listings, catalog_entries');
  }

  private async ids(where: string, values: unknown[]): Promise<string[]> {
    const { rows } = await this.pool.query<{ id: string }>(
      `SELECT id FROM catalog_entries WHERE ${where}`,
      values,
    );
    return rows.map(({ id }) => id);
  }
}
