import type { Queryable } from '../transaction.js';

/** As the index `calls_rule_set` has it. A list of rules may be too long for an index entry; its hash is not. */
const RULE_SET = 'hash_array_extended(rules, 0)';
/** A rule in more sets than this is a common one, and is found soon enough by time alone. */
const MAX_SETS = 50;

/** Hops through the index from one distinct set to the next. */
const SETS_WITH_RULE = `
  WITH RECURSIVE sets AS (
    (SELECT ${RULE_SET} AS hash, rules FROM calls ORDER BY 1 LIMIT 1)
    UNION ALL
    SELECT next.* FROM sets, LATERAL (
      SELECT ${RULE_SET}, rules FROM calls WHERE ${RULE_SET} > sets.hash ORDER BY 1 LIMIT 1
    ) AS next
  )
  SELECT hash::text FROM sets WHERE $1 = ANY (rules) LIMIT ${MAX_SETS + 1}`;

/**
 * Splits a search by rule into one search for each set of rules that holds it. Few sets occur, and an index on
 * the set gives calls in order of time, which an index on the members of an array cannot.
 */
export async function conditionsForRule(db: Queryable, rule: string | undefined): Promise<string[]> {
  if (rule === undefined) return ['true'];
  const { rows } = await db.query<{ hash: string }>(SETS_WITH_RULE, [rule]);
  if (rows.length === 0) return ['false'];
  return rows.length > MAX_SETS ? ['true'] : rows.map(({ hash }) => `${RULE_SET} = '${BigInt(hash)}'`);
}
