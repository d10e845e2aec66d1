export interface Evictable {
  readonly isBusy: boolean;
  readonly lastUsedAt: number;
}

/** The most of a pool that one owner may hold, so that others always find room. */
const LARGEST_SHARE = 0.75;

/**
 * What must go before `newcomer` can add an item to a capped pool: nothing, or the longest-idle item of
 * whoever holds the most, so that a flood costs its sender. `full` means that all which could go is busy.
 */
export function fairVictim<T extends Evictable>(
  items: { readonly size: number; values(): Iterable<T> },
  capacity: number,
  newcomer: string,
  ownerOf: (item: T) => string,
): T | 'full' | undefined {
  const share = Math.ceil(capacity * LARGEST_SHARE);
  if (items.size < share) return undefined;

  const holdings = new Map<string, { count: number; longestIdle?: T }>();
  for (const item of items.values()) {
    const holding = holdings.get(ownerOf(item)) ?? { count: 0 };
    holdings.set(ownerOf(item), holding);
    holding.count++;
    if (!item.isBusy && item.lastUsedAt < (holding.longestIdle?.lastUsedAt ?? Infinity))
      holding.longestIdle = item;
  }
  const own = holdings.get(newcomer);
  if (own && own.count >= share) return own.longestIdle ?? 'full';
  if (items.size < capacity) return undefined;
  const withIdle = [...holdings.values()].filter(({ longestIdle }) => longestIdle);
  return withIdle.sort((a, b) => b.count - a.count)[0]?.longestIdle ?? 'full';
}
