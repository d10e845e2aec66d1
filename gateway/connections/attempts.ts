import { createHash, randomBytes } from 'node:crypto';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { Party } from '../audit/events.js';
import type { Authorization } from './oauth-client.js';

export const ATTEMPT_SECONDS = 600;

export interface Attempt {
  readonly server: Party;
  readonly binding: string;
  readonly user: Party;
  readonly authorization: Authorization;
}

/** People who are away at a provider: the latest attempt of each, per server. The only writer of its table. */
export class Attempts {
  constructor(
    private readonly prisma: PrismaClient,
    private readonly keys: Keys,
  ) {}

  /** Returns the secret that only the browser which began it may hold. */
  async open(attempt: Attempt): Promise<string> {
    const secret = randomBytes(32).toString('base64url');
    const proof = proofOf(attempt.authorization.state, secret);
    const key = { serverId: attempt.server.id, userId: attempt.user.id };
    const row = {
      proof,
      sealed: this.keys.keyring.seal(Buffer.from(JSON.stringify(attempt)), `attempt ${proof}`),
      expiresAt: new Date(Date.now() + ATTEMPT_SECONDS * 1000),
    };
    const { connectionAttempt: table } = this.prisma;
    await table.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    await table.upsert({ where: { serverId_userId: key }, create: { ...key, ...row }, update: row });
    return secret;
  }

  /** Works once, and only with both the provider's `state` and the browser's secret. */
  async take(state: string, secret: string): Promise<Attempt | undefined> {
    const proof = proofOf(state, secret);
    const [row] = await this.prisma.$queryRaw<{ sealed: Uint8Array; expiresAt: Date }[]>`
      DELETE FROM connection_attempts WHERE proof = ${proof} RETURNING sealed, expires_at AS "expiresAt"`;
    if (!row || row.expiresAt.getTime() < Date.now()) return undefined;
    const text = this.keys.keyring.open(row.sealed, `attempt ${proof}`)?.toString();
    return text === undefined ? undefined : (JSON.parse(text) as Attempt);
  }
}

function proofOf(state: string, secret: string): string {
  return createHash('sha256')
    .update(JSON.stringify([state, secret]))
    .digest('hex');
}
