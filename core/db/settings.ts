import type { PrismaClient } from './generated/client.js';

export type SettingKey = 'keyring' | 'signing-key-check' | 'first-start' | 'latest-verification';

type Client = Pick<PrismaClient, 'setting'>;

export async function readSetting(prisma: Client, key: SettingKey): Promise<string | undefined> {
  return (await prisma.setting.findUnique({ where: { key } }))?.value;
}

export async function writeSetting(prisma: Client, key: SettingKey, value: string): Promise<void> {
  await prisma.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}

/** Returns the value that stands, which is another's if two gateways start at once. */
export async function writeSettingOnce(prisma: Client, key: SettingKey, value: string): Promise<string> {
  await prisma.setting.createMany({ data: [{ key, value }], skipDuplicates: true });
  return (await readSetting(prisma, key)) ?? value;
}
