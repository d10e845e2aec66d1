import { setImmediate as nextTurn } from 'node:timers/promises';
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
/** Between turns, calls are served and the next page is taken off the socket. */
const EVENTS_PER_TURN = 50;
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
        if (event.position % EVENTS_PER_TURN === 0) await nextTurn();
      }
    }
    verifier.finish();
    await index.finish();
  });
}

/** The database reads the next page while this one is checked. */
async function* pagesOf(db: Queryable, index: IndexCheck): AsyncGenerator<Page> {
  const read = async (after: number | string): Promise<Page> => {
    const { rows: events } = await db.query<PresentedEvent>(PAGE, [after]);
    return { events, checkpoints: await checkpointsOver(db, events), calls: await index.rowsFor(events) };
  };
  for (let page = await read(BEFORE_ALL), last; (last = page.events.at(-1));) {
    const next = read(last.position);
    try {
      yield page;
    } finally {
      // Also where damage ends the walk: the connection must be idle when it goes back to the pool.
      page = await next;
    }
  }
}
