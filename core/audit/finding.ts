import type { Damage } from '../model/audit.js';
import { checkEvent, hasPayload, type PresentedEvent } from './check-event.js';
import { DamageError } from './damage.js';
import type { Erasure, Leaf } from './leaf.js';
import type { Hash } from './merkle.js';

/**
 * What an event shows by itself, and all that the check of the whole log needs of it.
 * Finding it is most of the work. It is small, plain data, so that other threads can.
 */
export interface Finding {
  readonly position: number;
  readonly hash: Hash;
  readonly damage?: Damage;
  /** What is gone, and so needs an erasure. A payload may go with its `actor`'s. */
  readonly lacks?: 'event' | 'payload';
  readonly actor?: string;
  /** The erasure that this event records. */
  readonly erasure?: Erasure;
}

/** Tells `onLeaf` of a leaf that has passed. */
export function inspectEvent(event: PresentedEvent, onLeaf?: (leaf: Leaf) => void): Finding {
  const { position, hash } = event;
  if (event.leaf === null) {
    const isBare = event.details === null && !hasPayload(event);
    return isBare
      ? { position, hash, lacks: 'event' }
      : { position, hash, damage: neverErased(position, 'event').damage };
  }
  let leaf: Leaf;
  try {
    leaf = checkEvent(event);
  } catch (error) {
    if (error instanceof DamageError) return { position, hash, damage: error.damage };
    throw error;
  }
  onLeaf?.(leaf);
  const finding: Finding =
    leaf.payload === undefined || hasPayload(event)
      ? { position, hash }
      : { position, hash, lacks: 'payload', actor: leaf.actor };
  return leaf.action === 'audit.erased' ? { ...finding, erasure: leaf as Leaf & Erasure } : finding;
}

export function neverErased(position: number, part: 'event' | 'payload'): DamageError {
  const subject = part === 'event' ? 'Event' : 'The payload of event';
  const message = `${subject} ${position} is missing, and no erasure on record accounts for it.`;
  return new DamageError('missing', position, message);
}
