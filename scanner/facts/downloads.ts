import { z } from 'zod';
import type { Ask } from './fact-source.js';
import { junkAnswer } from './lookup-error.js';
import type { PackageIdentity } from './package-identity.js';

export interface Downloads {
  readonly lastWeek: number;
}

const count = z.int().nonnegative();
const npmAnswer = z.object({ downloads: count });
const pypistatsAnswer = z.object({ data: z.object({ last_week: count }) });

export async function lookUpDownloads(ask: Ask, { ecosystem, name }: PackageIdentity): Promise<Downloads> {
  const lastWeek =
    ecosystem === 'npm'
      ? npmAnswer.safeParse(await ask(`downloads/point/last-week/${name}`)).data?.downloads
      : pypistatsAnswer.safeParse(await ask(`api/packages/${name}/recent`)).data?.data.last_week;
  if (lastWeek === undefined) throw junkAnswer('a download count');
  return { lastWeek };
}
