import type { Damage, DamageKind, Verification } from '../model/audit.js';

/** Ends a verification at the first thing that is wrong. */
export class DamageError extends Error {
  override readonly name: string = 'DamageError';
  readonly damage: Damage;

  constructor(kind: DamageKind, position: number | null, message: string, through: number | null = position) {
    super(message);
    this.damage = { kind, position, through, message };
  }

  static from({ kind, position, message, through }: Damage): DamageError {
    return new DamageError(kind, position, message, through);
  }
}

export type Tally = {
  -readonly [Key in 'events' | 'erasedEvents' | 'erasedPayloads' | 'withheldPayloads']: number;
};

/** Runs a check, and reports how far it came and what stopped it. */
export async function verification(
  about: Pick<Verification, 'key' | 'checkpoint' | 'earlierCheckpoints'>,
  check: (tally: Tally) => Promise<void>,
): Promise<Verification> {
  const tally = { events: 0, erasedEvents: 0, erasedPayloads: 0, withheldPayloads: 0 };
  try {
    await check(tally);
    return { ok: true, ...tally, damage: null, ...about };
  } catch (error) {
    if (error instanceof DamageError) return { ok: false, ...tally, damage: error.damage, ...about };
    throw error;
  }
}
