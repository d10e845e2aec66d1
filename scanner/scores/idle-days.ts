const DAY_MS = 86_400_000;

/** Whole days, so both formulas cross a boundary at the same moment. A date in the future counts as today. */
export function idleDays(lastActivity: Date, now: Date): number {
  return Math.max(Math.floor((now.getTime() - lastActivity.getTime()) / DAY_MS), 0);
}

export function describeActivity(lastActivity: Date, now: Date): string {
  const days = idleDays(lastActivity, now);
  return `Its last activity was on ${lastActivity.toISOString().slice(0, 10)}, ${days} ${days === 1 ? 'day' : 'days'} ago.`;
}
