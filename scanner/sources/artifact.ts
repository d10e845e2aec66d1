import { z } from 'zod';
import { type ArtifactPage, artifactPageSchema } from '../../core/model/crawl.js';
import { jsonIn } from '../../core/model/unchecked.js';

export const ARTIFACT_DAYS = 90;
export const ARTIFACT_LIFETIME_MS = ARTIFACT_DAYS * 86_400_000;

const headerSchema = z.object({
  artifact: z.literal('gatehouse-crawl'),
  version: z.literal(1),
  createdAt: z.iso.datetime({ offset: true }),
});

/** An artifact is JSON Lines: a header, then a page to a line. */
export interface Artifact {
  readonly isExpired: boolean;
  readonly pages: readonly ArtifactPage[];
  /** The numbers of the lines that are no page, such as one that a crash cut short. */
  readonly damagedLines: readonly number[];
}

export function artifactHeader(now: Date): z.output<typeof headerSchema> {
  return { artifact: 'gatehouse-crawl', version: 1, createdAt: now.toISOString() };
}

/** Undefined for text that is no artifact. */
export function parseArtifact(text: string, now: Date): Artifact | undefined {
  const [[, first] = [0, ''], ...rest] = [...text.split(/\r\n?|\n/).entries()].filter(
    ([, line]) => line.trim() !== '',
  );
  const header = headerSchema.safeParse(jsonIn(first)).data;
  if (!header) return undefined;
  const lines = rest.map(([index, line]) => ({
    number: index + 1,
    page: artifactPageSchema.safeParse(jsonIn(line)).data,
  }));
  return {
    isExpired: now.getTime() - Date.parse(header.createdAt) > ARTIFACT_LIFETIME_MS,
    pages: lines.flatMap(({ page }) => page ?? []),
    damagedLines: lines.flatMap(({ number, page }) => (page ? [] : number)),
  };
}
