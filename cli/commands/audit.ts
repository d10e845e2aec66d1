import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CallPage, type CallRecord, DECISIONS, OUTCOMES } from '../../core/model/calls.js';
import { AdminApi, adminCommand, type AdminOptions } from '../admin-api.js';
import { CALL_FORMATS, printCalls } from '../call-formats.js';
import { note } from '../output.js';

const PAGE_SIZE = 200;
const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

interface SearchOptions extends AdminOptions {
  readonly format: (typeof CALL_FORMATS)[number];
  readonly limit: number;
  readonly all?: boolean;
  readonly user?: string;
  readonly actor?: string;
}

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('read the record of calls');

  adminCommand(audit, 'search', 'list recorded calls, newest first')
    .option('--user <name>', 'made by this user')
    .addOption(new Option('--actor <name>').hideHelp())
    .option('--server <name>', 'to this server')
    .option('--tool <name>', "to this tool, by the server's own name for it")
    .option('--method <method>', 'with this method, such as resources/read')
    .addOption(new Option('--decision <decision>', 'decided so').choices(DECISIONS))
    .addOption(new Option('--outcome <outcome>', 'that ended so').choices(OUTCOMES))
    .option('--rule <id>', 'decided by this rule')
    .option('--session <id>', 'made in this session')
    .option(
      '--since <time>',
      'from a time (2026-12-25, 2026-12-25T09:00Z) or an age (30m, 12h, 7d)',
      parseTime,
    )
    .option('--until <time>', 'before such a time', parseTime)
    .option('--limit <count>', 'at most this many', parseCount, 50)
    .option('--all', 'every match, with no limit')
    .addOption(new Option('--format <format>', 'how to print them').choices(CALL_FORMATS).default('table'))
    .action(async ({ data, json, format, limit, all, user, actor, ...filters }: SearchOptions) => {
      const api = await AdminApi.connect({ data });
      await printCalls(
        search(api, { ...filters, actor: user ?? actor }, all ? Infinity : limit),
        json ? 'json' : format,
      );
    });
}

async function* search(
  api: AdminApi,
  filters: Record<string, string | undefined>,
  limit: number,
): AsyncGenerator<readonly CallRecord[]> {
  for (let cursor: string | undefined, left = limit; ;) {
    const page = await api.get<CallPage>('/calls', { ...filters, cursor, limit: Math.min(left, PAGE_SIZE) });
    yield page.calls;
    if (page.nextCursor === null) return;
    [cursor, left] = [page.nextCursor, left - page.calls.length];
    if (left === 0) return note(`These are the newest ${limit}. Add --all or a larger --limit for more.`);
  }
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
