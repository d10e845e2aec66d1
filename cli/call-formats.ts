import { stringify } from 'csv-stringify/sync';
import type { CallRecord } from '../core/model/api.js';
import { printable, shorten } from '../core/text/printable.js';
import { type Columns, formatTable, note, print, shortTime } from './output.js';

export const CALL_FORMATS = ['table', 'jsonl', 'csv'] as const;

const TABLE_COLUMNS: Columns<CallRecord> = {
  TIME: ({ time }) => shortTime(time),
  USER: ({ actor }) => actor,
  SERVER: ({ server }) => server,
  CALL: ({ tool, method, target }) => shorten(tool ?? `${method} ${target ?? ''}`.trim(), 48),
  DECISION: ({ decision }) => decision,
  WHY: ({ reason, rules, confirmedBy }) =>
    [...rules, reason === 'policy' && rules.length > 0 ? null : reason, confirmedBy && 'confirmed']
      .filter(Boolean)
      .join(', '),
  OUTCOME: ({ outcome }) => outcome,
  ARGUMENTS: ({ argumentsText }) => argumentsText && shorten(argumentsText, 60),
};

const CSV_COLUMNS = [
  'id',
  'time',
  'actor',
  'client',
  'session',
  'method',
  'server',
  'tool',
  'target',
  'decision',
  'reason',
  'rules',
  'confirmedBy',
  'safetyScore',
  'outcome',
  'durationMs',
  'arguments',
  'argumentsTruncated',
];

/** Prints each page as it arrives, so that memory does not grow with the result. */
export async function printCalls(
  pages: AsyncIterable<readonly CallRecord[]>,
  format: (typeof CALL_FORMATS)[number] | 'json',
): Promise<void> {
  let count = 0;
  if (format === 'csv') await print(CSV_COLUMNS.join());
  if (format === 'json') await print('[');
  for await (const calls of pages) {
    if (calls.length === 0) continue;
    if (format === 'table') await print(formatTable(TABLE_COLUMNS, calls));
    else if (format === 'csv') await print(csvOf(calls));
    else if (format === 'jsonl') await print(calls.map(jsonOf).join('\n'));
    else await print((count > 0 ? ',' : '') + calls.map(jsonOf).join(',\n'));
    count += calls.length;
  }
  if (format === 'json') await print(']');
  if (format === 'table' && count === 0) note('No calls match.');
}

/** The arguments are set in as the text that was sent, so that large numbers keep their digits. */
function jsonOf({ argumentsText, ...call }: CallRecord): string {
  const args = call.argumentsTruncated ? JSON.stringify(argumentsText) : (argumentsText ?? 'null');
  return printable(`${JSON.stringify(call).slice(0, -1)},"arguments":${args.replaceAll('\t', ' ')}}`);
}

function csvOf(calls: readonly CallRecord[]): string {
  const rows = calls.map((call) => ({ ...call, rules: call.rules.join(' '), arguments: call.argumentsText }));
  const cast = { string: printable, boolean: String };
  return stringify(rows, { columns: CSV_COLUMNS, cast, escape_formulas: true, eof: false });
}
