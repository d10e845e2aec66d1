import type { Prisma, PrismaClient } from '../../core/db/generated/client.js';
import type { Position } from '../../core/model/crawl.js';
import { DEFAULT_POPULARITY_SCALE, type PopularityScale } from '../scores/popularity-scale.js';

const POSITION = 'position ';

/** The only writer of the `catalog_memos` table. */
export class Memos {
  constructor(private readonly prisma: PrismaClient) {}

  async positions(): Promise<Map<string, Position>> {
    const rows = await this.prisma.catalogMemo.findMany({ where: { key: { startsWith: POSITION } } });
    return new Map(rows.map(({ key, value }) => [key.slice(POSITION.length), JSON.parse(value) as Position]));
  }

  /** Not yet sent, so that it can be part of a transaction. */
  setPosition(source: string, position: Position): Prisma.PrismaPromise<unknown> {
    return this.set(POSITION + source, position);
  }

  async scale(): Promise<PopularityScale> {
    return (await this.get<PopularityScale>('scale')) ?? DEFAULT_POPULARITY_SCALE;
  }

  async setScale(scale: PopularityScale): Promise<void> {
    await this.set('scale', scale);
  }

  /** The notices that stand for an installed server, and so are not given again. */
  async noticesGiven(serverId: string): Promise<string[]> {
    return (await this.get<string[]>(`notices ${serverId}`)) ?? [];
  }

  async setNoticesGiven(serverId: string, keys: readonly string[]): Promise<void> {
    await this.set(`notices ${serverId}`, keys);
  }

  /** The entries that are installed, as a gateway last told a scanner that runs apart from it. */
  async installed(): Promise<string[]> {
    return (await this.get<string[]>('installed')) ?? [];
  }

  async setInstalled(entryIds: readonly string[]): Promise<void> {
    await this.set('installed', entryIds);
  }

  private async get<Value>(key: string): Promise<Value | undefined> {
    const row = await this.prisma.catalogMemo.findUnique({ where: { key } });
    return row ? (JSON.parse(row.value) as Value) : undefined;
  }

  private set(key: string, content: object): Prisma.PrismaPromise<unknown> {
    const value = JSON.stringify(content);
    return this.prisma.catalogMemo.upsert({ where: { key }, create: { key, value }, update: { value } });
  }
}
