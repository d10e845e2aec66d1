import ipaddr from 'ipaddr.js';
import type { PrismaClient } from '../../core/db/generated/client.js';
import { OperatorError } from '../../core/model/errors.js';
import { hashOf } from './principal.js';

const WINDOW_MS = 15 * 60_000;

export class ThrottledError extends OperatorError {
  constructor(readonly seconds: number) {
    const minutes = Math.ceil(seconds / 60);
    super(`There were too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`);
  }
}

/** One IPv6 subscriber has a whole /64 to choose addresses from. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

/** Limits attempts in each quarter of an hour. The counts are in the database, so a restart lifts nothing. */
export class Throttle {
  constructor(private readonly prisma: PrismaClient) {}

  /** Counts before the attempt is made, so that many at once get no more tries than one after another. */
  async spend(key: string, limit: number): Promise<void> {
    const now = new Date();
    const [{ count, until } = { count: Infinity, until: now }] = await this.prisma.$queryRaw<
      { count: number; until: Date }[]
    >`
      INSERT INTO attempts AS old (key, count, expires_at)
      VALUES (${hashOf(key)}, 1, ${new Date(now.getTime() + WINDOW_MS)})
      ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN old.expires_at > ${now} THEN old.count + 1 ELSE 1 END,
        expires_at = CASE WHEN old.expires_at > ${now} THEN old.expires_at ELSE excluded.expires_at END
      RETURNING count, expires_at AS until`;
    if (count > limit) throw new ThrottledError(Math.ceil((until.getTime() - now.getTime()) / 1000));
  }

  async refund(key: string): Promise<void> {
    await this.prisma.attempt.updateMany({ where: { key: hashOf(key) }, data: { count: { decrement: 1 } } });
  }

  async lift(key: string): Promise<void> {
    await this.prisma.attempt.deleteMany({ where: { key: hashOf(key) } });
  }

  async deleteExpired(): Promise<void> {
    await this.prisma.attempt.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  }
}
