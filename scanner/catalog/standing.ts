import type { Database } from '../../core/db/database.js';
import type { Source } from '../../core/model/server.js';
import type { Standing } from '../assess.js';
import { ClaimStore } from './claim-store.js';
import { launchKeyOf } from './launch/options.js';
import { Memos } from './memos.js';

/** What the catalog adds to the scores of an installed package. */
export async function standingOf({ pool, prisma }: Database, source: Source): Promise<Standing> {
  const listings = await new ClaimStore(pool).naming([launchKeyOf(source)]);
  const namespaces = listings.map(({ versions: [{ status, claim }] }) =>
    status === 'deleted' ? undefined : claim.verifiedNamespace,
  );
  return { scale: await new Memos(prisma).scale(), verifiedNamespace: namespaces.find(Boolean) };
}
