import { csvOf, jsonLineOf, type RecordFormats } from '../../core/records/formats.js';
import { printable } from '../../core/text/printable.js';
import { type Columns, formatTable, note, print } from '../output.js';
import type { Format } from './options.js';

/** How one kind of record looks in each format. */
export interface Layout<Item> extends RecordFormats<Item> {
  readonly table: Columns<Item>;
  readonly whenEmpty: string;
}

/** Prints each page as it arrives, so that memory does not grow with the result. */
export async function printRecords<Item>(
  pages: AsyncIterable<readonly Item[]>,
  format: Format | 'json',
  layout: Layout<Item>,
): Promise<void> {
  const jsonOf = (item: Item): string => jsonLineOf(item, format === 'ocsf', layout);
  const table = new GrowingTable(layout.table);
  let count = 0;
  for await (const items of afterFirstAnswer(
    pages,
    { csv: layout.csvColumns.join(), json: '[' }[format as string],
  )) {
    if (items.length === 0) continue;
    if (format === 'table') await print(table.add(items));
    else if (format === 'csv') await print(csvOf(items, layout));
    else if (format === 'json') await print((count > 0 ? ',' : '') + items.map(jsonOf).join(',\n'));
    else await print(items.map(jsonOf).join('\n'));
    count += items.length;
  }
  if (format === 'json') await print(']');
  if (format === 'table' && count === 0) note(layout.whenEmpty);
}

/** Holds back the opening line, so that a search which is refused prints nothing. */
async function* afterFirstAnswer<Page>(
  pages: AsyncIterable<Page>,
  opening: string | undefined,
): AsyncGenerator<Page> {
  let unprinted = opening;
  for await (const page of pages) {
    if (unprinted !== undefined) await print(unprinted);
    unprinted = undefined;
    yield page;
  }
}

/** A table that is printed in parts. Its heading is repeated only where a column has had to widen. */
class GrowingTable<Item> {
  private widest: Item[] = [];
  private heading = '';

  constructor(private readonly columns: Columns<Item>) {}

  add(items: readonly Item[]): string {
    const all = [...this.widest, ...items];
    const [heading = '', ...lines] = formatTable(this.columns, all).split('\n');
    const added = lines.slice(this.widest.length);
    this.widest = Object.values(this.columns).map((read) => {
      const width = (item: Item): number => printable(String(read(item) ?? '')).length;
      return all.reduce((widest, item) => (width(item) > width(widest) ? item : widest));
    });
    if (heading !== this.heading) added.unshift(heading);
    this.heading = heading;
    return added.join('\n');
  }
}
