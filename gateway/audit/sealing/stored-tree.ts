import {
  Frontier,
  type Hash,
  proofRanges,
  type Range,
  rootOf,
  subtreesOf,
} from '../../../core/audit/merkle.js';
import { ConflictError } from '../../../core/model/errors.js';
import type { Queryable } from '../transaction.js';

/** Smaller subtrees are rebuilt from their leaves. */
export const LOWEST_STORED_HEIGHT = 8;

/** The stored tree is not the one that was signed. */
export class TreeMismatch extends ConflictError {
  constructor(finding: string) {
    super(`The audit log is damaged: ${finding}. Run "gatehouse audit verify".`);
  }
}

export async function latestCheckpoint(db: Queryable): Promise<string | undefined> {
  const { rows } = await db.query<{ note: string }>(
    'SELECT note FROM audit_checkpoints ORDER BY size DESC LIMIT 1',
  );
  return rows[0]?.note;
}

export async function leafHashes(db: Queryable, [from, to]: Range): Promise<Hash[]> {
  const { rows } = await db.query<{ hashes: string | null }>(
    `SELECT string_agg(encode(hash, 'hex'), ' ' ORDER BY position) AS hashes
     FROM audit_events WHERE position >= $1 AND position < $2`,
    [from, to],
  );
  const hashes = rows[0]?.hashes?.split(' ') ?? [];
  if (hashes.length !== to - from) throw new TreeMismatch(`an event from ${from} to ${to - 1} is missing`);
  return hashes;
}

/** The tree as it was at any size that it has had. */
export async function frontierAt(db: Queryable, size: number): Promise<Frontier> {
  return new Frontier(size, await peaksOf(db, [0, size]));
}

export async function inclusionProof(db: Queryable, position: number, size: number): Promise<Hash[]> {
  const proof: Hash[] = [];
  for (const range of proofRanges(position, size)) proof.push(rootOf(await peaksOf(db, range)));
  return proof;
}

async function peaksOf(db: Queryable, range: Range): Promise<Hash[]> {
  const peaks: Hash[] = [];
  for (const { height, index } of subtreesOf(range)) {
    peaks.push(await (height < LOWEST_STORED_HEIGHT ? rebuiltNode : storedNode)(db, height, index));
  }
  return peaks;
}

async function rebuiltNode(db: Queryable, height: number, index: number): Promise<Hash> {
  const subtree = new Frontier();
  for (const hash of await leafHashes(db, [index * 2 ** height, (index + 1) * 2 ** height]))
    subtree.append(hash);
  return subtree.root;
}

async function storedNode(db: Queryable, height: number, index: number): Promise<Hash> {
  const { rows } = await db.query<{ hash: string }>(
    `SELECT encode(hash, 'hex') AS hash FROM audit_nodes WHERE height = $1 AND index = $2`,
    [height, index],
  );
  if (!rows[0]) throw new TreeMismatch(`the tree has no node over event ${index * 2 ** height}`);
  return rows[0].hash;
}
