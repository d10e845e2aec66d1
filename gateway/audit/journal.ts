import type pg from 'pg';
import { commitmentTo, type Leaf } from '../../core/audit/leaf.js';
import { GroupCommit } from '../../core/db/group-commit.js';
import { freshSalt } from '../../core/secrets/random-pool.js';
import { COMMIT_BUCKETS, Histogram } from '../../core/telemetry/instruments.js';
import { IsoTimes } from './iso-times.js';
import type { SealedPayload } from './payloads.js';

const LIMITS = { batchItems: 500, batchBytes: 8 << 20, queueItems: 20_000, waitMs: 5000 };
const BYTEA_OID = 17;

/** One row and one index entry for a whole batch. Parsing and indexing are left to the sealer. */
const APPEND = {
  name: 'audit-append',
  text: 'INSERT INTO audit_pending (bytes, leaves, details, payloads) VALUES ($1, $2, $3, $4)',
};

/** What the writer of an event says. The journal adds the time and the commitments, and the sealer the position. */
export type LeafFields<Whole extends Leaf = Leaf> = Omit<
  Whole,
  'v' | 'position' | 'time' | 'details' | 'payload' | 'stored'
>;

/** The part of an event that names people and things. */
export interface Details {
  readonly text: string;
  readonly commitment: string;
}

/** Fields as text that can be joined with commas, so that those which several events share are written once. */
export function membersOf<Whole extends Leaf>(fields: Partial<LeafFields<Whole>>): string {
  return JSON.stringify(fields).slice(1, -1);
}

/** `json` is the text of an object with at least one member, on one line. */
export function saltedDetails(json: string): Details {
  const text = `{"salt":"${freshSalt()}",${json.slice(1)}`;
  return { text, commitment: commitmentTo(text) };
}

interface Entry {
  readonly leaf: string;
  readonly details: string;
  readonly ciphertext: Buffer | undefined;
  readonly bytes: number;
}

/** Makes events durable. JSON escapes all that PostgreSQL refuses, so no event can fail its neighbours. */
export class Journal {
  readonly commitTimes = new Histogram(COMMIT_BUCKETS);
  failures = 0;
  readonly times = new IsoTimes();
  private readonly commits: GroupCommit<Entry>;

  constructor(pool: pg.Pool, onCommit: () => void) {
    this.commits = new GroupCommit(async (entries) => {
      const values = [
        entries.reduce((sum, { bytes }) => sum + bytes, 0),
        entries.map(({ leaf }) => leaf).join('\n'),
        entries.map(({ details }) => details).join('\n'),
        byteaArray(entries.map(({ ciphertext }) => ciphertext)),
      ];
      const startedAt = performance.now();
      try {
        await pool.query({ ...APPEND, values });
      } catch (error) {
        this.failures++;
        throw error;
      }
      this.commitTimes.since(startedAt);
      onCommit();
    }, LIMITS);
  }

  get waiting(): number {
    return this.commits.waiting;
  }

  /** `members` begins with the action. Resolves once on disk. */
  append(members: string, details: Details, payload?: SealedPayload): Promise<void> {
    const parts = payload ? `,"payload":"${payload.commitment}","stored":"${payload.stored}"` : '';
    const leaf = `{"time":"${this.times.of(Date.now())}",${members},"details":"${details.commitment}"${parts}}`;
    const bytes = leaf.length + details.text.length + (payload?.ciphertext.length ?? 0);
    return this.commits.add({ leaf, details: details.text, ciphertext: payload?.ciphertext, bytes }, bytes);
  }

  drained(): Promise<void> {
    return this.commits.drained();
  }
}

/** PostgreSQL's binary form of an array. The driver would send hex inside an array literal, parsed twice over. */
function byteaArray(items: readonly (Buffer | undefined)[]): Buffer {
  const header = [1, items.includes(undefined) ? 1 : 0, BYTEA_OID, items.length, 1];
  const array = Buffer.allocUnsafe(
    items.reduce((sum, item) => sum + 4 + (item?.length ?? 0), 4 * header.length),
  );
  let at = 0;
  for (const word of header) at = array.writeInt32BE(word, at);
  for (const item of items) {
    at = array.writeInt32BE(item?.length ?? -1, at);
    at += item?.copy(array, at) ?? 0;
  }
  return array;
}
