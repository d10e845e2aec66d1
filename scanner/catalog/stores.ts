import type { Database } from '../../core/db/database.js';
import { ClaimStore } from './claim-store.js';
import { EntryStore } from './entry-store.js';
import { FindingStore } from './finding-store.js';
import { Memos } from './memos.js';
import { RunStore } from './run-store.js';

export interface Stores {
  readonly claims: ClaimStore;
  readonly entries: EntryStore;
  readonly findings: FindingStore;
  readonly memos: Memos;
  readonly runs: RunStore;
}

export function storesIn({ pool, prisma }: Database): Stores {
  const memos = new Memos(prisma);
  return {
    claims: new ClaimStore(pool),
    entries: new EntryStore(pool),
    findings: new FindingStore(prisma),
    memos,
    runs: new RunStore(prisma, memos),
  };
}
