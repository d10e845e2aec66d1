import { useEffect, useState, type ReactElement } from 'react';

const WORDS = new Intl.RelativeTimeFormat('en');
const TICK_MS = 5000;
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

function inWords(aheadMs: number): string {
  const unit = UNITS.find(([, ms]) => Math.abs(aheadMs) >= ms);
  if (unit) return WORDS.format(Math.round(aheadMs / unit[1]), unit[0]);
  // What happened since the last tick looks as if it lay ahead.
  return aheadMs > TICK_MS ? 'in under a minute' : 'just now';
}

/** Such as "in 9 minutes" or "2 days ago". It keeps itself up to date. */
export function RelativeTime({ iso }: { iso: string }): ReactElement {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={iso} title={iso}>
      {inWords(Date.parse(iso) - now)}
    </time>
  );
}
