export interface Evictable {
  readonly isBusy: boolean;
  readonly lastUsedAt: number;
}

/** What to drop at a cap: the longest-idle item of whoever holds the most, so that a flood costs its sender. */
export function fairVictim<T extends Evictable>(
  items: Iterable<T>,
  ownerOf: (item: T) => string,
): T | undefined {
  const holdings = new Map<string, { count: number; longestIdle?: T }>();
  for (const item of items) {
    const holding = holdings.get(ownerOf(item)) ?? { count: 0 };
    holdings.set(ownerOf(item), holding);
    holding.count++;
    if (!item.isBusy && item.lastUsedAt < (holding.longestIdle?.lastUsedAt ?? Infinity))
      holding.longestIdle = item;
  }
  const withIdle = [...holdings.values()].filter(({ longestIdle }) => longestIdle);
  return withIdle.sort((a, b) => b.count - a.count)[0]?.longestIdle;
}
