import type { PresentedEvent } from '../../../core/audit/check-event.js';
import type { PublicKey } from '../../../core/audit/checkpoint.js';
import { verification } from '../../../core/audit/damage.js';
import { openEarlier } from '../../../core/audit/earlier.js';
import { isCallLeaf, STORED_DIGEST_LENGTH } from '../../../core/audit/leaf.js';
import { LogVerifier } from '../../../core/audit/log-verifier.js';
import type { Verification } from '../../../core/model/audit.js';
import { EVENT_COLUMNS } from '../reading/stored-events.js';
import type { Queryable } from '../transaction.js';
import { IndexCheck, type IndexRows } from './index-check.js';
import { checkpointsOver, erasuresIn } from './snapshot.js';

const PAGE = `
  SELECT ${EVENT_COLUMNS}, left(encode(sha256(payload), 'hex'), ${STORED_DIGEST_LENGTH}) AS stored
  FROM audit_events WHERE position > $1 ORDER BY audit_events.position LIMIT 1000`;
const BEFORE_ALL = '-9223372036854775808';

export interface Expected {
  readonly key: PublicKey;
  readonly checkpoint: string;
  readonly earlier: readonly string[];
}

interface Page {
  readonly events: readonly PresentedEvent[];
  readonly checkpoints: ReadonlyMap<number, string>;
  readonly calls: IndexRows;
}

/** `db` is a snapshot. */
export function verifyDatabase(db: Queryable, { key, checkpoint, earlier }: Expected): Promise<Verification> {
  return verification({ key: key.text, checkpoint, earlierCheckpoints: earlier.length }, async (tally) => {
    const claims = { key, checkpoint, earlier: openEarlier(key, earlier), erasures: await erasuresIn(db) };
    const verifier = new LogVerifier(claims, tally);
    const index = new IndexCheck(db);
    for await (const { events, checkpoints, calls } of pagesOf(db, index)) {
      for (const event of events) {
        const leaf = verifier.add(event);
        const note = checkpoints.get(event.position + 1);
        if (note !== undefined) verifier.passCheckpoint(note);
        if (leaf && isCallLeaf(leaf)) index.check(leaf, event.details, calls);
      }
    }
    verifier.finish();
    await index.finish();
  });
}

/** The database reads the next events while these are checked. */
async function* pagesOf(db: Queryable, index: IndexCheck): AsyncGenerator<Page> {
  for (let { rows: events } = await db.query<PresentedEvent>(PAGE, [BEFORE_ALL]); events.length > 0;) {
    const checkpoints = await checkpointsOver(db, events);
    const calls = await index.rowsFor(events);
    const next = db.query<PresentedEvent>(PAGE, [events.at(-1)?.position]);
    // Damage ends the walk with this still under way.
    next.catch(() => undefined);
    yield { events, checkpoints, calls };
    events = (await next).rows;
  }
}
