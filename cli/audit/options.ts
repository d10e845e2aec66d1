import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AdminOptions } from '../admin-api.js';

const FORMATS = ['table', 'jsonl', 'csv', 'ocsf'] as const;
export type Format = (typeof FORMATS)[number];

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export interface ListOptions extends AdminOptions {
  readonly format: Format;
  readonly limit: number;
  readonly all?: boolean;
  readonly user?: string;
  readonly actor?: string;
}

/** The options that searches for calls and for other events share. */
export function withListOptions(command: Command): Command {
  return command
    .option('--user <name>', 'by this user')
    .addOption(new Option('--actor <name>').hideHelp())
    .option('--server <name>', 'for this server')
    .option(
      '--since <time>',
      'from a time (2026-12-25, 2026-12-25T09:00Z) or an age (30m, 12h, 7d)',
      parseTime,
    )
    .option('--until <time>', 'before such a time', parseTime)
    .option('--limit <count>', 'at most this many', parseCount, 50)
    .option('--all', 'every match, with no limit')
    .addOption(new Option('--format <format>', 'how to print them').choices(FORMATS).default('table'));
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

/** A time with no zone is UTC, as every time that is printed is. */
function parseTime(text: string): string {
  const [, amount, unit = ''] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  if (amount) return new Date(Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0)).toISOString();
  const [, day, clock = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const time = new Date(`${day}T${clock}${zone}`);
  const exists =
    !Number.isNaN(time.getTime()) && new Date(`${day}T00:00Z`).toISOString().startsWith(day ?? '');
  if (!exists)
    throw new InvalidArgumentError(
      'Give a time such as 2026-12-25 or 2026-12-25T09:00Z, or an age such as 30m, 12h or 7d.',
    );
  return time.toISOString();
}
