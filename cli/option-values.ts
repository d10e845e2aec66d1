import { InvalidArgumentError } from 'commander';

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

/** A time with no zone is UTC, as every time that is printed is. */
export function parseTime(text: string): string {
  return timeOf(text, -1, 'an age');
}

/** The same, but a span such as 30d counts forward. */
export function parseFutureTime(text: string): string {
  return timeOf(text, 1, 'a span');
}

function timeOf(text: string, direction: 1 | -1, span: string): string {
  const [, amount, unit = ''] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  if (amount) return new Date(Date.now() + direction * Number(amount) * (UNIT_MS[unit] ?? 0)).toISOString();
  const [, day, clock = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const time = new Date(`${day}T${clock}${zone}`);
  const exists =
    !Number.isNaN(time.getTime()) && new Date(`${day}T00:00Z`).toISOString().startsWith(day ?? '');
  if (!exists)
    throw new InvalidArgumentError(
      `Give a time such as 2026-12-25 or 2026-12-25T09:00Z, or ${span} such as 30m, 12h or 7d.`,
    );
  return time.toISOString();
}
