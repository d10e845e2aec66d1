import type { Writable } from 'node:stream';

/** Small enough that a reader which keeps up is seen to move. */
const WRITE_LENGTH = 1 << 20;

export interface BacklogLimits {
  /** For a reader that is slow, but moving. */
  readonly maxLength: number;
  /** For one that has taken nothing for `stallMs`. */
  readonly maxStalledLength: number;
  readonly stallMs: number;
}

/** Writes lines in order, at the pace of their reader. Lines of the same turn go out in one system call. */
export class LineWriter {
  private readonly unsent: string[] = [];
  private unsentLength = 0;
  /** Undefined while the reader has taken all. */
  private waitingSince: number | undefined;

  constructor(
    private readonly output: Writable,
    private readonly limits: BacklogLimits,
  ) {}

  /** False, with nothing written, where the reader is too far behind. */
  write(line: string): boolean {
    const { maxLength, maxStalledLength, stallMs } = this.limits;
    if (this.waitingSince === undefined) {
      this.waitingSince = performance.now();
      process.nextTick(this.writeNext);
    } else if (this.unsentLength > maxStalledLength) {
      if (this.unsentLength > maxLength || performance.now() - this.waitingSince > stallMs) return false;
    }
    this.unsent.push(line);
    this.unsentLength += line.length;
    return true;
  }

  /** Hands over all that is left, without waiting for the reader. */
  flush(): void {
    while (this.unsent.length > 0) this.output.write(this.take());
  }

  private readonly writeNext = (): void => {
    this.waitingSince = this.unsent.length > 0 ? performance.now() : undefined;
    if (this.unsent.length > 0) this.output.write(this.take(), this.writeNext);
  };

  private take(): string {
    let text = '';
    while (this.unsent.length > 0 && text.length < WRITE_LENGTH) {
      const line = this.unsent.shift() ?? '';
      this.unsentLength -= line.length;
      text += `${line}\n`;
    }
    return text;
  }
}
