import { type Command, Option } from 'commander';
import type { AdminOptions } from '../admin-api.js';
import { parseCount, parseTime } from '../option-values.js';

const FORMATS = ['table', 'jsonl', 'csv', 'ocsf'] as const;
export type Format = (typeof FORMATS)[number];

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
