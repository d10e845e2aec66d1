import type pg from 'pg';
import { stemmer } from 'stemmer';
import type { CatalogPage, CatalogQuery } from '../../core/model/catalog.js';
import { storable } from '../../core/text/printable.js';

const MAX_WORDS = 12;
const NOTHING: CatalogPage = { entries: [], total: 0 };

const SUMMARY = `id, name, title, description, version, status, sources, safety, quality, band,
  is_enriched AS enriched, start_test AS "startTest",
  CASE WHEN launch IS NOT NULL THEN json_build_object('kind', launch_kind, 'reference', launch) END AS launch`;

/** Text as it is searched: words in lower case and with no accents, a space on either side of each. */
export function searchable(...texts: readonly (string | undefined)[]): string {
  const words = texts
    .join(' ')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return ` ${[...new Set(words)].join(' ')} `;
}

/** Most names begin with one of these, which says nothing about the server. */
export function withoutCommonPrefix(name: string): string {
  return name.replace(/^\s*(io\.github\.|com\.docker\.mcp\/)/i, '');
}

/** What the word's other forms begin with, so that "queries" finds "query". */
function rootOf(word: string): string {
  const stem = stemmer(word);
  const root = word.startsWith(stem) && !stem.endsWith('i') ? stem : stem.slice(0, -1);
  return root.length >= 4 && word.startsWith(root) ? root : word;
}

/** Every word must occur. The table is narrow enough to be read whole, so a word is found inside a longer one too. */
export async function searchEntries(pool: pg.Pool, query: CatalogQuery): Promise<CatalogPage> {
  const values: unknown[] = [];
  const bind = (value: unknown): string => `$${values.push(value)}`;
  const given = <Value>(value: Value | undefined, condition: (bound: string) => string): string[] =>
    value === undefined ? [] : [condition(bind(value))];
  // LIKE is cheaper than strpos, which sets up a table for each row. Searchable text holds none of its wildcards.
  const has = (column: string, text: string): string => `${column} COLLATE "C" LIKE ${bind(`%${text}%`)}`;
  const words = searchable(withoutCommonPrefix(query.q)).split(' ').filter(Boolean).slice(0, MAX_WORDS);
  if (words.length === 0 && query.q.trim() !== '') return NOTHING;

  const where = [
    'is_listed',
    query.status ? `status = ${bind(query.status)}` : `status <> 'deleted'`,
    ...words.map((word) => has('words', rootOf(word))),
    ...given(query.source, (source) => `${source} = ANY(sources)`),
    ...given(query.band, (band) => `band = ${band}`),
    ...given(query.minSafety, (score) => `safety >= ${score}::float`),
    ...given(query.minQuality, (score) => `quality >= ${score}::float`),
    ...given(query.startTest, (outcome) => `coalesce(start_test, 'untested') = ${outcome}`),
  ].join(' AND ');

  const points = (word: string): string =>
    `CASE WHEN ${has('name_words', ` ${word} `)} THEN 3 WHEN ${has('name_words', rootOf(word))} THEN 2
      WHEN ${has('words', ` ${word} `)} THEN 1 ELSE 0 END`;
  // One number, since it sorts fast: the very name, then all but pointers, the words, being active, and Quality.
  const relevance = (): string =>
    `(name = ${bind(storable(query.q.trim()))})::int * 200000 + (safety IS NOT NULL)::int * 100000
     + (${['0', ...words.map(points)].join(' + ')}) * 1000 + (status = 'active')::int * 500 + coalesce(quality, 0)`;
  const rank =
    query.sort === 'relevance' ? relevance() : query.sort === 'name' ? '0' : `coalesce(${query.sort}, -1)`;
  const { rows } = await pool.query<CatalogPage>(
    `WITH hits AS MATERIALIZED (SELECT id, name COLLATE "C" AS label, ${rank} AS rank FROM catalog_entries WHERE ${where}),
     page AS (SELECT * FROM hits ORDER BY rank DESC, label, id LIMIT ${bind(query.limit)} OFFSET ${bind(query.offset)})
     SELECT (SELECT count(*)::int FROM hits) AS total, coalesce(json_agg(entry ORDER BY rank DESC, label, page.id), '[]') AS entries
     FROM page, LATERAL (SELECT ${SUMMARY} FROM catalog_entries WHERE id = page.id OFFSET 0) entry`,
    values,
  );
  return rows[0] ?? NOTHING;
}
