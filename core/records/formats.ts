import { stringify } from 'csv-stringify/sync';
import { printable } from '../text/printable.js';

/** How one kind of record is written for other programs. */
export interface RecordFormats<Item> {
  readonly csvColumns: readonly string[];
  csvRow(item: Item): object;
  json(item: Item): string;
  ocsf(item: Item): object;
}

export function csvOf<Item>(items: readonly Item[], formats: RecordFormats<Item>): string {
  // A spreadsheet trims a cell before it looks for a formula.
  const asText = (text: string): string => printable(text).replace(/^(?=\s+[=+@-])/, "'");
  return stringify(
    items.map((item) => formats.csvRow(item)),
    {
      columns: formats.csvColumns,
      cast: { string: asText, boolean: String },
      // Where the list separator is a semicolon, one inside a value would otherwise start a cell.
      quoted_match: ';',
      escape_formulas: true,
      eof: false,
    },
  );
}

export function jsonLineOf<Item>(item: Item, asOcsf: boolean, formats: RecordFormats<Item>): string {
  return printable(asOcsf ? JSON.stringify(formats.ocsf(item)) : formats.json(item));
}
