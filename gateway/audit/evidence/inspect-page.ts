import type { PresentedEvent } from '../../../core/audit/check-event.js';
import { type Finding, inspectEvent } from '../../../core/audit/finding.js';
import { isCallLeaf, STORED_DIGEST_LENGTH } from '../../../core/audit/leaf.js';
import { type BinaryRow, selectBinary } from '../../../core/db/binary-rows.js';
import type { Queryable } from '../transaction.js';
import { type CallStep, compareWithIndex, type IndexFindings } from './index-check.js';

/** Pages are cut by position, so that none waits for the one before. A gap shows as an event out of place. */
export interface Page {
  readonly number: number;
  readonly length: number;
}

export interface InspectedPage {
  readonly findings: readonly Finding[];
  readonly index: IndexFindings;
}

/** Each event is checked as it arrives, so a page of large events is never held whole. */
export async function inspectPage(db: Queryable, { number, length }: Page): Promise<InspectedPage> {
  // The first page also takes what stands before position 0.
  const select = `
    SELECT position, hash, leaf, details, substr(sha256(payload), 1, ${STORED_DIGEST_LENGTH / 2})
    FROM audit_events ${number === 0 ? '' : `WHERE position >= ${number * length}`}
    ORDER BY position LIMIT ${length}`;
  const steps: CallStep[] = [];
  const findings = await selectBinary(db, select, (row) => {
    const event = readEvent(row);
    return inspectEvent(event, (leaf) => {
      if (!isCallLeaf(leaf)) return;
      const { position, call, began, decision, outcome } = leaf;
      steps.push({ position, call, began, decision, outcome, details: event.details });
    });
  });
  return { findings, index: await compareWithIndex(db, steps) };
}

function readEvent(row: BinaryRow): PresentedEvent {
  return {
    position: row.bigint() ?? Number.NaN,
    hash: row.hex() ?? '',
    leaf: row.text(),
    details: row.text(),
    stored: row.hex(),
  };
}
