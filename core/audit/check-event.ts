import { DamageError } from './damage.js';
import { commitmentTo, type Leaf, parsePart } from './leaf.js';
import { type Hash, leafHash } from './merkle.js';

/** An event as a database or a bundle presents it. Nothing in it is believed yet. */
export interface PresentedEvent {
  readonly position: number;
  readonly hash: Hash;
  /** Null once retention has removed the event. */
  readonly leaf: string | null;
  readonly details: string | null;
  /** A bundle has the payload itself, and a database the digest of its ciphertext. */
  readonly payload?: string | null;
  readonly stored?: string | null;
}

/** Checks that an event agrees with itself. Whether its hash is the sealed one is for the tree to say. */
export function checkEvent({ position, hash, leaf: text, details, payload, stored }: PresentedEvent): Leaf {
  const edited = (part: string): DamageError =>
    new DamageError('edited', position, `Event ${position} was edited: its ${part} not what was sealed.`);

  const leaf = text !== null && leafHash(text) === hash ? parsePart<Leaf>(text) : undefined;
  if (typeof leaf?.action !== 'string') throw edited('leaf is');
  if (leaf.position !== position) {
    throw new DamageError(
      'moved',
      position,
      `Event ${leaf.position} stands in the place of event ${position}.`,
    );
  }
  if (details === null)
    throw new DamageError('missing', position, `The details of event ${position} are missing.`);
  if (commitmentTo(details) !== leaf.details) throw edited('details are');
  if (typeof payload === 'string' && commitmentTo(payload) !== leaf.payload) throw edited('payload is');
  if (typeof stored === 'string' && stored !== leaf.stored) throw edited('payload is');
  return leaf;
}

export function hasPayload({ payload, stored }: PresentedEvent): boolean {
  return typeof (payload ?? stored) === 'string';
}
