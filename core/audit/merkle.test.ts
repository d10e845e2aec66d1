import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Frontier, leafHash, proofRanges, rootFromProof, rootOf, subtreesOf } from './merkle.js';

const RUNS = { seed: 6962, numRuns: 100 };
const sha256 = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest();

function splitOf(count) {
  let split = 1;
  while (split * 2 < count) split *= 2;
  return split;
}

/** The definitions of RFC 6962, as slowly and plainly as they are written there. */
function slowRoot(leaves) {
  if (leaves.length === 0) return sha256();
  if (leaves.length === 1) return sha256(Buffer.of(0), Buffer.from(leaves[0]));
  const split = splitOf(leaves.length);
  return sha256(Buffer.of(1), slowRoot(leaves.slice(0, split)), slowRoot(leaves.slice(split)));
}

function slowProof(position, leaves) {
  if (leaves.length === 1) return [];
  const split = splitOf(leaves.length);
  const [left, right] = [leaves.slice(0, split), leaves.slice(split)];
  return position < split
    ? [...slowProof(position, left), slowRoot(right)]
    : [...slowProof(position - split, right), slowRoot(left)];
}

const hexRoot = (leaves) => slowRoot(leaves).toString('hex');
const logs = fc.array(fc.string({ unit: 'binary' }), { minLength: 1, maxLength: 80, size: 'max' });

test('the root and every completed subtree agree with the slow tree, at every size', () => {
  fc.assert(
    fc.property(logs, (leaves) => {
      const tree = new Frontier();
      expect(tree.root).toBe(hexRoot([]));
      for (const leaf of leaves) {
        tree.append(leafHash(leaf), ({ height, index }, hash) =>
          expect(hash).toBe(hexRoot(leaves.slice(index << height, (index + 1) << height))),
        );
        expect(tree.root).toBe(hexRoot(leaves.slice(0, tree.size)));
      }
    }),
    { ...RUNS, numRuns: 30 },
  );
});

test('a proof agrees with the slow one, and proves that leaf at that position only', () => {
  fc.assert(
    fc.property(logs, fc.nat(), (leaves, pick) => {
      const [position, size, root] = [pick % leaves.length, leaves.length, hexRoot(leaves)];
      const hashOf = ({ height, index }) => hexRoot(leaves.slice(index << height, (index + 1) << height));
      const proof = proofRanges(position, size).map((range) => rootOf(subtreesOf(range).map(hashOf)));
      const leaf = leafHash(leaves[position]);

      expect(proof).toEqual(slowProof(position, leaves).map((hash) => hash.toString('hex')));
      expect(rootFromProof(position, size, leaf, proof)).toBe(root);
      expect(rootFromProof(position, size, leafHash(`${leaves[position]}!`), proof)).not.toBe(root);
      expect(rootFromProof(position, size, leaf, [...proof, root])).toBeUndefined();
      expect(rootFromProof(size, size, leaf, proof)).toBeUndefined();
    }),
    RUNS,
  );
});

test('sizes beyond 32 bits split where they should', () => {
  expect(subtreesOf([0, 2 ** 40 + 3])).toEqual([
    { height: 40, index: 0 },
    { height: 1, index: 2 ** 39 },
    { height: 0, index: 2 ** 40 + 2 },
  ]);
});
