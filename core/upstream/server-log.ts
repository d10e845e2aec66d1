import type { LogLine } from '../model/api.js';
import { shorten } from '../text/printable.js';

const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 2000;
/** Far enough past the cut that a secret which starts before it is still seen whole. */
const REDACTED_LENGTH = 128 * 1024;

/** The recent output of all of one server's processes, in memory. */
export class ServerLog {
  private readonly kept: { number: number; time: number; text: string }[] = [];
  private count = 0;

  constructor(private readonly redact: (text: string) => string) {}

  /** Returns the line as it was kept. */
  append(line: string): string {
    // A slice would keep the whole of a huge line alive.
    const short = shorten(this.redact(line.slice(0, REDACTED_LENGTH)), MAX_LINE_LENGTH);
    const text = line.length > MAX_LINE_LENGTH ? structuredClone(short) : short;
    this.kept.push({ number: ++this.count, time: Date.now(), text });
    if (this.kept.length > MAX_LINES) this.kept.shift();
    return text;
  }

  linesAfter(number: number): LogLine[] {
    return this.kept
      .filter((line) => line.number > number)
      .map((line) => ({ ...line, time: new Date(line.time).toISOString() }));
  }
}
