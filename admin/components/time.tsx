import type { ReactElement } from 'react';

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

/** In the reader's time zone, with the exact instant on hover. */
export function Time({ iso, show = 'full' }: { iso: string; show?: 'day' | 'clock' | 'full' }): ReactElement {
  return (
    <time dateTime={iso} title={iso}>
      {{ day: DAY, clock: CLOCK, full: FULL }[show].format(new Date(iso))}
    </time>
  );
}
