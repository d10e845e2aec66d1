export const PERIODS = {
  day: { label: '24 hours', days: 1, hours: 1 },
  week: { label: '7 days', days: 7, hours: 6 },
  month: { label: '30 days', days: 30, hours: 24 },
} as const;

export type Period = keyof typeof PERIODS;

/** The start of the first interval, so that the last holds the present and days begin at the reader's midnight. */
export function startOf(period: Period): string {
  const now = new Date();
  const { days, hours } = PERIODS[period];
  const last = new Date(now);
  last.setHours(now.getHours() - (now.getHours() % hours), 0, 0, 0);
  return new Date(last.getTime() - (days * 24 - hours) * 3_600_000).toISOString();
}

export function durationOf(ms: number | null): string {
  if (ms === null) return '–';
  const rounded = (value: number): string =>
    value.toLocaleString(undefined, { maximumSignificantDigits: value < 100 ? 2 : 3 });
  return ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`;
}
