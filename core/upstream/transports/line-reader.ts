import type { Readable } from 'node:stream';
import type { Excerpt } from './transport.js';

const LINE_FEED = 0x0a;
const EXCERPT_BYTES = 256;
const FLOOD_LINES = 500;

export interface LineHandlers {
  line(text: string): void;
  /** Called when a line outgrows the limit, and again with its tail when it ends. */
  oversized(excerpt: Excerpt): void;
}

/** Splits bytes into lines in linear time. A line over the limit is dropped, and reading goes on after it. */
export class LineReader {
  private pieces: Buffer[] = [];
  private size = 0;
  private overflow: { readonly head: string; tail: Buffer } | undefined;

  constructor(
    private readonly maxBytes: number,
    private readonly handlers: LineHandlers,
  ) {}

  /** A flood of lines gets at most half of this process's time: the stream rests for as long as a chunk took. */
  follow(stream: Readable): void {
    stream.on('data', (chunk: Buffer) => {
      const began = performance.now();
      const isFlood = this.push(chunk) > FLOOD_LINES;
      if (!isFlood) return;
      stream.pause();
      setTimeout(() => stream.resume(), performance.now() - began);
    });
  }

  /** Returns how many lines it completed. */
  push(chunk: Buffer): number {
    let [start, lines] = [0, 0];
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      this.append(chunk.subarray(start, end));
      this.finishLine();
      start = end + 1;
      lines++;
    }
    if (start < chunk.length) this.append(chunk.subarray(start));
    return lines;
  }

  /** Delivers a last line that has no line feed. */
  end(): void {
    if (this.size > 0 || this.overflow) this.finishLine();
  }

  private append(piece: Buffer): void {
    if (this.overflow) {
      const recent = Buffer.concat([this.overflow.tail, piece.subarray(-EXCERPT_BYTES)]);
      this.overflow.tail = recent.subarray(-EXCERPT_BYTES);
      return;
    }
    this.pieces.push(piece);
    this.size += piece.length;
    if (this.size <= this.maxBytes) return;
    const bytes = this.take();
    const head = bytes.toString('utf8', 0, EXCERPT_BYTES);
    this.overflow = { head, tail: Buffer.from(bytes.subarray(-EXCERPT_BYTES)) };
    this.handlers.oversized({ head, tail: '' });
  }

  private finishLine(): void {
    const { overflow } = this;
    this.overflow = undefined;
    if (overflow) return this.handlers.oversized({ head: overflow.head, tail: overflow.tail.toString() });
    const text = this.take().toString();
    this.handlers.line(text.endsWith('\r') ? text.slice(0, -1) : text);
  }

  private take(): Buffer {
    const [only] = this.pieces;
    const bytes = only && this.pieces.length === 1 ? only : Buffer.concat(this.pieces, this.size);
    this.pieces = [];
    this.size = 0;
    return bytes;
  }
}
