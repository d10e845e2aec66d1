import { hash } from 'node:crypto';

// The Merkle tree of RFC 6962, section 2.1.

/** SHA-256 in hex. Node makes a string faster than it makes a buffer. */
export type Hash = string;

/** The leaves from `from` up to, but without, `to`. */
export type Range = readonly [from: number, to: number];

/** The `index`th full subtree of 2^`height` leaves. Its hash never changes once it exists. */
export interface Subtree {
  readonly height: number;
  readonly index: number;
}

export function leafHash(leaf: string): Hash {
  return hash('sha256', `\0${leaf}`);
}

function nodeHash(left: Hash, right: Hash): Hash {
  return hash('sha256', Buffer.from(`01${left}${right}`, 'hex'));
}

/** Joins the hashes of full subtrees, given largest first. */
export function rootOf(peaks: readonly Hash[]): Hash {
  return peaks.length === 0 ? hash('sha256', '') : peaks.reduceRight((right, left) => nodeHash(left, right));
}

/** The right edge of a tree: all that is needed to append to it and to know its root. */
export class Frontier {
  constructor(
    public size: number = 0,
    private readonly peaks: Hash[] = [],
  ) {}

  get root(): Hash {
    return rootOf(this.peaks);
  }

  /** Tells `onComplete` of each subtree that this leaf fills. */
  append(leaf: Hash, onComplete?: (subtree: Subtree, hash: Hash) => void): void {
    let node = leaf;
    // Arithmetic, because bit operators would stop at 2^31 leaves.
    for (let index = this.size, height = 1; index % 2 === 1; height++) {
      node = nodeHash(this.peaks.pop() ?? '', node);
      index = (index - 1) / 2;
      onComplete?.({ height, index }, node);
    }
    this.peaks.push(node);
    this.size++;
  }

  copy(): Frontier {
    return new Frontier(this.size, [...this.peaks]);
  }
}

/** The full subtrees that make up a node of the tree, largest first. */
export function subtreesOf([from, to]: Range): Subtree[] {
  if (from >= to) return [];
  const height = heightWithin(to - from);
  return [{ height, index: from / 2 ** height }, ...subtreesOf([from + 2 ** height, to])];
}

/** The nodes whose hashes prove that a leaf is in a tree, from the leaf's neighbour up. */
export function proofRanges(position: number, size: number): Range[] {
  const siblings: Range[] = [];
  for (let [from, to] = [0, size]; to - from > 1;) {
    const split = from + 2 ** heightWithin(to - from - 1);
    siblings.unshift(position < split ? [split, to] : [from, split]);
    [from, to] = position < split ? [from, split] : [split, to];
  }
  return siblings;
}

/** Undefined where the proof cannot be one for that position. */
export function rootFromProof(
  position: number,
  size: number,
  leaf: Hash,
  proof: readonly Hash[],
): Hash | undefined {
  const ranges = proofRanges(position, size);
  if (position < 0 || position >= size || proof.length !== ranges.length) return undefined;
  return ranges.reduce((node, [from], step) => {
    const sibling = proof[step] ?? '';
    return from < position ? nodeHash(sibling, node) : nodeHash(node, sibling);
  }, leaf);
}

/** The height of the tallest full subtree with at most `count` leaves. */
function heightWithin(count: number): number {
  return count.toString(2).length - 1;
}
