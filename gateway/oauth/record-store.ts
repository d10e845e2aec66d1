import type { AdapterPayload } from 'oidc-provider';
import type { PrismaClient } from '../../core/db/generated/client.js';
import type { Keys } from '../../core/secrets/keys.js';
import { hashOf } from '../identity/principal.js';

/** What the authorization server keeps. Ids are stored hashed and the rest encrypted, so a dump signs nobody in. */
export class RecordStore {
  constructor(
    private readonly prisma: PrismaClient,
    private readonly keys: Keys,
  ) {}

  async put(model: string, id: string, payload: AdapterPayload, seconds: number): Promise<void> {
    const hash = hashOf(id);
    // A code's or a token's `jti` is the secret itself. Whoever asks for the record brings it along.
    const text = JSON.stringify({ ...payload, jti: undefined });
    const data = {
      sealed: this.keys.keyring.seal(Buffer.from(text), `oauth ${model} ${hash}`),
      grantId: model === 'Grant' ? id : payload.grantId,
      expiresAt: new Date(Date.now() + seconds * 1000),
    };
    await this.prisma.oauthRecord.upsert({
      where: { model_hash: { model, hash } },
      create: { model, hash, ...data },
      update: data,
    });
  }

  async get(model: string, id: string): Promise<AdapterPayload | undefined> {
    const hash = hashOf(id);
    const row = await this.prisma.oauthRecord.findFirst({
      where: { model, hash, expiresAt: { gt: new Date() } },
    });
    const text = row && this.keys.keyring.open(row.sealed, `oauth ${model} ${hash}`);
    return text ? { ...(JSON.parse(text.toString()) as AdapterPayload), jti: id } : undefined;
  }

  /** True for the first to ask, however many race, and for those within `graceSeconds` after it. */
  async spend(model: string, id: string, graceSeconds: number): Promise<boolean> {
    const record = { model, hash: hashOf(id) };
    const first = await this.prisma.oauthRecord.updateMany({
      where: { ...record, consumedAt: null },
      data: { consumedAt: new Date() },
    });
    if (first.count > 0 || graceSeconds === 0) return first.count > 0;
    const consumedAt = { gt: new Date(Date.now() - graceSeconds * 1000) };
    return (await this.prisma.oauthRecord.count({ where: { ...record, consumedAt } })) > 0;
  }

  async keep(model: string, id: string, seconds: number): Promise<void> {
    const expiresAt = new Date(Date.now() + seconds * 1000);
    await this.prisma.oauthRecord.updateMany({ where: { model, hash: hashOf(id) }, data: { expiresAt } });
  }

  async remove(model: string, id: string): Promise<void> {
    await this.prisma.oauthRecord.deleteMany({ where: { model, hash: hashOf(id) } });
  }

  async removeGrant(grantId: string): Promise<void> {
    await this.prisma.oauthRecord.deleteMany({ where: { grantId } });
  }

  async deleteExpired(): Promise<void> {
    await this.prisma.oauthRecord.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  }
}
