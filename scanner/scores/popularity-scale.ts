/** The figures that earn full marks for popularity. */
export interface PopularityScale {
  readonly stars: number;
  readonly weeklyDownloads: number;
}

export const DEFAULT_POPULARITY_SCALE: PopularityScale = { stars: 1000, weeklyDownloads: 10_000 };

/** With fewer, the percentile would hang on a handful of entries, and scores would jump as they come and go. */
const MIN_SAMPLE = 200;

/** The catalog's 95th percentiles. Each sample holds only the entries whose figure is known. */
export function popularityScale(
  samples: Readonly<Record<keyof PopularityScale, readonly number[]>>,
): PopularityScale {
  const top = (measure: keyof PopularityScale): number => {
    const sorted = samples[measure].toSorted((a, b) => a - b);
    if (sorted.length < MIN_SAMPLE) return DEFAULT_POPULARITY_SCALE[measure];
    return Math.max(sorted[Math.ceil((sorted.length * 95) / 100) - 1] ?? 0, 1);
  };
  return { stars: top('stars'), weeklyDownloads: top('weeklyDownloads') };
}
