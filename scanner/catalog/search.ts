import type pg from 'pg';
import { stemmer } from 'stemmer';
import type { CatalogPage, CatalogQuery, CatalogSummary } from '../../core/model/catalog.js';

const MAX_WORDS = 12;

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
  const words = searchable(withoutCommonPrefix(query.q)).split(' ').filter(Boolean).slice(0, MAX_WORDS);
  if (words.length === 0 && query.q.trim() !== '') return { entries: [], total: 0 };

  const where = [
    'is_listed',
    query.status ? `status = ${bind(query.status)}` : `status <> 'deleted'`,
    ...words.map((word) => `strpos(words, ${bind(rootOf(word))}) > 0`),
    ...given(query.source, (source) => `${source} = ANY(sources)`),
    ...given(query.band, (band) => `band = ${band}`),
    ...given(query.minSafety, (score) => `safety >= ${score}::float`),
    ...given(query.minQuality, (score) => `quality >= ${score}::float`),
    ...given(query.startTest, (outcome) => `coalesce(start_test, 'untested') = ${outcome}`),
  ].join(' AND ');
  const counting = pool.query<{ total: number }>(
    `SELECT count(*)::int AS total FROM catalog_entries WHERE ${where}`,
    [...values],
  );

  const relevance = (): string => {
    const points = words.map(
      (
        word,
      ) => `CASE WHEN strpos(name_words, ${bind(` ${word} `)}) > 0 THEN 3 WHEN strpos(name_words, ${bind(rootOf(word))}) > 0 THEN 2
        WHEN strpos(words, ${bind(` ${word} `)}) > 0 THEN 1 ELSE 0 END`,
    );
    const exact = `name = ${bind(query.q.trim().replaceAll('\0', ''))} DESC, safety IS NULL`;
    return `${exact}, ${points.length > 0 ? `${points.join(' + ')} DESC,` : ''} status, quality DESC NULLS LAST`;
  };
  const order =
    query.sort === 'relevance'
      ? relevance()
      : query.sort === 'name'
        ? 'name'
        : `${query.sort} DESC NULLS LAST`;
  const reading = pool.query<CatalogSummary>(
    `SELECT ${SUMMARY} FROM (SELECT * FROM catalog_entries WHERE ${where}
     ORDER BY ${order}, name COLLATE "C", id LIMIT ${bind(query.limit)} OFFSET ${bind(query.offset)}) page`,
    values,
  );
  const [{ rows: entries }, { rows: counts }] = await Promise.all([reading, counting]);
  return { entries, total: counts[0]?.total ?? 0 };
}
