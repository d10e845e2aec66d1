import type { BundleEvent, BundleLine } from './bundle.js';
import { type Finding, inspectEvent } from './finding.js';
import { parsePart } from './leaf.js';
import { linesIn } from './lines.js';

const HASH = /^[\da-f]{64}$/;

/** What an event showed, the note of a checkpoint, or undefined for a line that is neither. */
export type InspectedLine = Finding | string | undefined;

/** `block` is whole lines, from anywhere after a bundle's header. */
export function inspectLines(block: string): InspectedLine[] {
  return linesIn(block).map((text) => {
    const line = readLine(text);
    return line && ('checkpoint' in line ? line.checkpoint : inspectEvent(line));
  });
}

/** Checked by hand, since a schema would cost as much as the hashing. Members that nothing vouches for are refused. */
export function readLine(text: string): BundleLine | undefined {
  const line = parsePart<Record<string, unknown>>(text) ?? {};
  const { checkpoint, position, hash, leaf, details, payload, proof } = line;
  const members = Object.keys(line).length;
  if (typeof checkpoint === 'string' && members === 1) return { checkpoint };
  const isEvent =
    members === (proof === undefined ? 5 : 6) &&
    typeof position === 'number' &&
    isHash(hash) &&
    [leaf, details, payload].every((part) => part === null || typeof part === 'string') &&
    (proof === undefined || (Array.isArray(proof) && proof.every(isHash)));
  return isEvent ? (line as unknown as BundleEvent) : undefined;
}

function isHash(value: unknown): boolean {
  return typeof value === 'string' && HASH.test(value);
}
