import { type Checkpoint, type PublicKey, readCheckpoint } from './checkpoint.js';
import { DamageError, type Tally } from './damage.js';
import { ErasureClaims } from './erasures.js';
import { type Finding, neverErased } from './finding.js';
import type { Erasure } from './leaf.js';
import { Frontier } from './merkle.js';

/** The last signature vouches for all. Others only narrow down damage, and cost as much as ten events each. */
const EVENTS_PER_SIGNATURE = 1000;

export interface LogClaims {
  readonly key: PublicKey;
  /** The note that covers the whole log. */
  readonly checkpoint: string;
  /** Checkpoints that were kept elsewhere, which the log must extend. */
  readonly earlier: readonly Checkpoint[];
  readonly erasures: readonly Erasure[];
  /** Set for a bundle that was exported without its payloads. */
  readonly withholdsPayloads?: boolean;
}

export function openHead(key: PublicKey, note: string): Checkpoint {
  const head = key.open(note);
  if (head) return head;
  throw new DamageError('signature', null, `The log's checkpoint is not signed by the key ${key.text}.`);
}

/** Checks a whole log as it streams by, in constant memory. Each method throws at the first damage. */
export class LogVerifier {
  private readonly head: Checkpoint;
  private readonly tree = new Frontier();
  private readonly erasures: ErasureClaims;
  /** Smallest last. */
  private readonly earlier: Checkpoint[];
  /** Events before this are under a signature that has been checked. */
  private vouched = 0;
  private lastMatched = '';

  constructor(
    private readonly claims: LogClaims,
    private readonly tally: Tally,
  ) {
    this.head = openHead(claims.key, claims.checkpoint);
    this.erasures = new ErasureClaims(claims.erasures);
    this.earlier = claims.earlier.filter(({ size }) => size > 0).toSorted((a, b) => b.size - a.size);
  }

  /** Takes what the next event showed by itself. */
  add(event: Finding): void {
    const position = this.tree.size;
    if (event.position !== position) {
      const message = `Event ${position} is missing or out of place: event ${event.position} comes where it should.`;
      throw new DamageError('missing', position, message);
    }
    if (position >= this.head.size) {
      throw new DamageError(
        'unsigned',
        position,
        `No checkpoint covers event ${position} or those after it.`,
      );
    }
    if (event.damage) throw DamageError.from(event.damage);
    if (event.erasure) this.erasures.confirm(event.erasure);
    if (event.lacks === 'event') this.excuseEvent(event);
    if (event.lacks === 'payload') this.excusePayload(event);
    this.tree.append(event.hash);
    this.tally.events++;
    while (this.earlier.at(-1)?.size === this.tree.size) {
      if (this.earlier.pop()?.root !== this.tree.root) throw this.forked();
    }
  }

  /** Takes a checkpoint that the log holds, straight after the last event that it covers. */
  passCheckpoint(note: string): void {
    const { size, root } = this.tree;
    const stated = readCheckpoint(note);
    if (stated?.size === size && stated.root === root) {
      this.lastMatched = note;
      if (size - this.vouched >= EVENTS_PER_SIGNATURE) this.vouch();
    } else if (!stated || !this.claims.key.open(note) || stated.size < size) {
      throw new DamageError('signature', null, `The checkpoint that follows event ${size - 1} was altered.`);
    } else throw stated.size > size ? this.cutShort(stated.size) : this.rewritten();
  }

  finish(): void {
    const { size, root } = this.tree;
    if (size < this.head.size) throw this.cutShort(this.head.size);
    if (root !== this.head.root) throw this.rewritten();
    const [longest] = this.earlier;
    if (longest) {
      const message = `It holds ${size} events, and a checkpoint covers ${longest.size}. Unless this is a bundle older than that checkpoint, the log was rolled back.`;
      throw new DamageError('rolled-back', size, message, longest.size - 1);
    }
    this.erasures.checkAllConfirmed();
  }

  private excusePayload({ position, actor }: Finding): void {
    if (this.erasures.excusePayload(position, actor)) this.tally.erasedPayloads++;
    else if (this.claims.withholdsPayloads) this.tally.withheldPayloads++;
    else throw neverErased(position, 'payload');
  }

  private excuseEvent({ position }: Finding): void {
    if (!this.erasures.excuseEvent(position)) throw neverErased(position, 'event');
    this.tally.erasedEvents++;
  }

  private vouch(): void {
    this.vouched = this.claims.key.open(this.lastMatched)?.size ?? this.vouched;
  }

  private cutShort(size: number): DamageError {
    const message = `Event ${this.tree.size} is missing: a checkpoint covers ${size} events.`;
    return new DamageError('missing', this.tree.size, message, size - 1);
  }

  /** An event was changed together with its hash. Only the signatures on either side can place it. */
  private rewritten(): DamageError {
    this.vouch();
    const [from, to] = [this.vouched, this.tree.size - 1];
    const message = `An event from ${from} to ${to} was rewritten: they do not give the root that was signed.`;
    return new DamageError('edited', from, message, to);
  }

  private forked(): DamageError {
    const { size } = this.tree;
    const message = `The log was rolled back or rewritten: its first ${size} events are not those of an earlier checkpoint.`;
    return new DamageError('rolled-back', 0, message, size - 1);
  }
}
