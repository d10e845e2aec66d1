import { DamageError } from './damage.js';
import type { Erasure } from './leaf.js';

interface Claim {
  readonly before: number;
  /** The furthest that sealed events have been seen to reach. */
  sealedBefore: number;
  first?: number;
  last?: number;
}

/**
 * Tells erased from missing in one pass. An erasure is sealed after what it erased, so the erasures are
 * claimed first, excuse gaps on trust, and must each have turned up in the log by its end.
 */
export class ErasureClaims {
  private readonly claims = new Map<string, Claim>();

  constructor(erasures: readonly Erasure[]) {
    for (const erasure of erasures.toSorted((a, b) => a.before - b.before)) {
      this.claims.set(keyOf(erasure), { before: erasure.before, sealedBefore: 0 });
    }
  }

  excuseEvent(position: number): boolean {
    return this.excuse({ erased: 'events' }, position);
  }

  excusePayload(position: number, person: string | undefined): boolean {
    return (
      this.excuse({ erased: 'payloads' }, position) || this.excuse({ erased: 'payloads', person }, position)
    );
  }

  confirm(erasure: Erasure): void {
    const claim = this.claims.get(keyOf(erasure));
    if (claim) claim.sealedBefore = Math.max(claim.sealedBefore, erasure.before);
  }

  checkAllConfirmed(): void {
    for (const { sealedBefore, first = 0, last = -1 } of this.claims.values()) {
      if (last < sealedBefore) continue;
      const from = Math.max(first, sealedBefore);
      const message = `Content is missing from event ${from} on, and the erasure claimed for it is not in the log.`;
      throw new DamageError('missing', from, message, last);
    }
  }

  private excuse(scope: Omit<Erasure, 'before'>, position: number): boolean {
    const claim = this.claims.get(keyOf(scope));
    if (!claim || position >= claim.before) return false;
    claim.first ??= position;
    claim.last = position;
    return true;
  }
}

function keyOf({ erased, person = '' }: Omit<Erasure, 'before'>): string {
  return `${erased} ${person}`;
}
