import type { PrismaClient } from '../../core/db/generated/client.js';
import type { FactCache } from '../facts/fact-cache.js';

/** The only writer of the `scan_facts` table. A fact is never dropped for its age: that could raise a score. */
export function cacheInDatabase({ scanFact }: PrismaClient): FactCache {
  return {
    async get(key) {
      const row = await scanFact.findUnique({ where: { key } });
      return row ? { facts: JSON.parse(row.facts) as object, seenAt: row.seenAt.toISOString() } : undefined;
    },
    set(key, { facts, seenAt }) {
      const data = { facts: JSON.stringify(facts), seenAt };
      return scanFact.upsert({ where: { key }, create: { key, ...data }, update: data });
    },
  };
}
