import type { Counted, RateLimits } from '../policy/rate-limits.js';
import type { Replicas } from './replicas.js';

/** What another replica lets through in this time is the margin of a limit that spans users. */
const GAP_MS = 50;
/** A notice holds at most 8,000 bytes. */
const COUNTS_PER_NOTICE = 60;

/** Tells the other replicas which calls were counted against a rate limit here, and counts theirs. */
export function shareRateCounts(rates: RateLimits, replicas: Replicas): void {
  const untold = new Map<string, Counted & { times: number }>();
  const tell = (): void => {
    const counts = [...untold.values()];
    untold.clear();
    while (counts.length > 0) replicas.tell('rates', JSON.stringify(counts.splice(0, COUNTS_PER_NOTICE)));
  };
  rates.on('counted', (counted) => {
    if (replicas.isAlone) return;
    if (untold.size === 0) setTimeout(tell, GAP_MS).unref();
    untold.set(counted.key, { ...counted, times: (untold.get(counted.key)?.times ?? 0) + 1 });
  });
  replicas.heard.on('rates', (text) => {
    for (const { times, ...counted } of JSON.parse(text) as (Counted & { times: number })[])
      for (let time = 0; time < times; time++) rates.add(counted, performance.now());
  });
}
