import { once } from 'node:events';
import { printable, printableLines } from '../core/text/printable.js';

/** Writes a result, and waits if the reader is slow. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}

/** Progress and advice go to stderr, so that stdout holds only the result. */
export function note(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

export function printJson(value: unknown): Promise<void> {
  return print(printableLines(JSON.stringify(value, undefined, 2)));
}

export type Columns<Row> = Readonly<Record<string, (row: Row) => string | number | null | undefined>>;

export function formatTable<Row>(columns: Columns<Row>, rows: readonly Row[]): string {
  const cells = rows.map((row) =>
    Object.values(columns).map((read) => printable(String(read(row) ?? '') || '-')),
  );
  const lines = [Object.keys(columns), ...cells];
  const widths = Object.keys(columns).map((_, index) =>
    lines.reduce((widest, line) => Math.max(widest, line[index]?.length ?? 0), 0),
  );
  return lines
    .map((line) =>
      line
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A list as JSON or as a table. An empty table is a sentence on stderr. */
export async function printList<Row>(
  rows: readonly Row[],
  json: boolean | undefined,
  columns: Columns<Row>,
  empty: string,
): Promise<void> {
  if (json) await printJson(rows);
  else if (rows.length === 0) note(empty);
  else await print(formatTable(columns, rows));
}

export function shortTime(iso: string): string {
  return `${iso.slice(0, 19)}Z`;
}
