import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PublicKey } from '../../../core/audit/checkpoint.js';
import { DamageError, verification } from '../../../core/audit/damage.js';
import { openEarlier } from '../../../core/audit/earlier.js';
import { LogVerifier } from '../../../core/audit/log-verifier.js';
import type { Verification } from '../../../core/model/audit.js';
import { checkNoStrayCalls } from './index-check.js';
import { inspectLog, type Snapshot } from './inspect-log.js';
import { checkpointsOver, erasuresIn } from './snapshot.js';

/** Calls are served between turns. */
const EVENTS_PER_TURN = 250;

export interface Expected {
  readonly key: PublicKey;
  readonly checkpoint: string;
  readonly earlier: readonly string[];
}

export function verifyDatabase(
  snapshot: Snapshot,
  { key, checkpoint, earlier }: Expected,
): Promise<Verification> {
  const { db } = snapshot;
  return verification({ key: key.text, checkpoint, earlierCheckpoints: earlier.length }, async (tally) => {
    const claims = { key, checkpoint, earlier: openEarlier(key, earlier), erasures: await erasuresIn(db) };
    const verifier = new LogVerifier(claims, tally);
    let matchedCalls = 0;
    for await (const { findings, index } of inspectLog(snapshot)) {
      // This also keeps the snapshot's connection from idling out while threads do the reading.
      const checkpoints = await checkpointsOver(db, findings);
      for (const finding of findings) {
        verifier.add(finding);
        const note = checkpoints.get(finding.position + 1);
        if (note !== undefined) verifier.passCheckpoint(note);
        if (index.damage?.position === finding.position) throw DamageError.from(index.damage);
        if (finding.position % EVENTS_PER_TURN === 0) await nextTurn();
      }
      matchedCalls += index.matched;
    }
    verifier.finish();
    await checkNoStrayCalls(db, matchedCalls);
  });
}
