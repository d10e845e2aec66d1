import { createHmac, hkdfSync, timingSafeEqual } from 'node:crypto';

export const PASSPORT_HEADER = 'gatehouse-replica';

/** Allows for clocks that differ. */
const LIFETIME_MS = 300_000;

/** Proves that a request comes from a replica of this gateway. It is good for one purpose, at one run of one replica. */
export class Passports {
  private readonly key: Buffer;
  private readonly spent = new Set<unknown>();

  /** Replicas share the signing key, and it outlasts a change of master key. */
  constructor(signingKey: Buffer) {
    this.key = Buffer.from(hkdfSync('sha256', signingKey, '', 'gatehouse replica requests', 32));
  }

  issue(to: string, purpose: string, time: number = Date.now()): string {
    return `${time}.${createHmac('sha256', this.key).update(`${time} ${to} ${purpose}`).digest('base64url')}`;
  }

  isValid(passport: unknown, self: string, purpose: string): boolean {
    if (typeof passport !== 'string') return false;
    const time = Number.parseInt(passport);
    const [given, expected] = [Buffer.from(passport), Buffer.from(this.issue(self, purpose, time))];
    return (
      Math.abs(Date.now() - time) < LIFETIME_MS &&
      given.length === expected.length &&
      timingSafeEqual(given, expected)
    );
  }

  /** For what opens a way past policy, and so must be of no use to somebody who overheard it. */
  spend(passport: unknown, self: string, purpose: string): boolean {
    if (!this.isValid(passport, self, purpose) || this.spent.has(passport)) return false;
    this.spent.add(passport);
    setTimeout(() => this.spent.delete(passport), 2 * LIFETIME_MS).unref();
    return true;
  }
}
