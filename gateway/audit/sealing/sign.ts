import type { SigningKey } from '../../../core/audit/checkpoint.js';
import { Frontier, type Hash, type Subtree } from '../../../core/audit/merkle.js';
import type { Queryable } from '../transaction.js';
import {
  frontierAt,
  latestCheckpoint,
  leafHashes,
  LOWEST_STORED_HEIGHT,
  TreeMismatch,
} from './stored-tree.js';

const HASHES_PER_READ = 10_000;

const STORE = `
  WITH nodes AS (
    INSERT INTO audit_nodes (height, index, hash)
    SELECT height, index, decode(hash, 'hex') FROM json_to_recordset($3) AS node(height int, index bigint, hash text)
    ON CONFLICT DO NOTHING
  )
  INSERT INTO audit_checkpoints (size, note) VALUES ($1, $2)`;

export interface SignedTree {
  readonly tree: Frontier;
  readonly note: string;
}

/**
 * Signs the log at `size` events. It extends only a tree that this key signed before, since a signature over
 * whatever the database holds would turn an edit into evidence. `known` is what this process signed last.
 */
export async function signUpTo(
  client: Queryable,
  key: SigningKey,
  size: number,
  known: SignedTree | undefined,
): Promise<SignedTree> {
  const tree = await trustedTree(client, key, known);
  const nodes: (Subtree & { hash: Hash })[] = [];
  const keep = (subtree: Subtree, hash: Hash): void => {
    if (subtree.height >= LOWEST_STORED_HEIGHT) nodes.push({ ...subtree, hash });
  };
  while (tree.size < size) {
    const hashes = await leafHashes(client, [tree.size, Math.min(size, tree.size + HASHES_PER_READ)]);
    for (const hash of hashes) tree.append(hash, keep);
  }
  const note = key.sign(tree);
  await client.query(STORE, [size, note, JSON.stringify(nodes)]);
  return { tree, note };
}

async function trustedTree(
  client: Queryable,
  key: SigningKey,
  known: SignedTree | undefined,
): Promise<Frontier> {
  const note = await latestCheckpoint(client);
  if (known && note === known.note) return known.tree.copy();
  if (!known && note === undefined) return new Frontier();

  const stored = key.publicKey.open(note ?? '');
  if (note !== undefined && !stored) throw new TreeMismatch('its last checkpoint has no valid signature');
  if (!stored || (known && stored.size <= known.tree.size)) {
    throw new TreeMismatch('it was rolled back behind a checkpoint that this gateway signed');
  }
  const tree = await frontierAt(client, stored.size);
  if (tree.root !== stored.root) throw new TreeMismatch('its events do not give the root that was signed');
  return tree;
}
