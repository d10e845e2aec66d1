import { UpstreamError } from './errors.js';

export interface CallTimeouts {
  readonly silenceMs: number;
  readonly ceilingMs: number;
}

/** Ends a call after a silence. Progress, or waiting for a person, puts that off, but never past the ceiling. */
export class CallDeadline {
  private readonly startedAt = performance.now();
  private lastSign = this.startedAt;
  private timer: NodeJS.Timeout;

  constructor(
    private readonly timeouts: CallTimeouts,
    /** True while the server waits for an answer from our side. */
    private readonly isWaitingOnUs: () => boolean,
    private readonly expire: (reason: UpstreamError) => void,
  ) {
    this.timer = setTimeout(() => this.check(), Math.min(timeouts.silenceMs, timeouts.ceilingMs));
  }

  extend(): void {
    this.lastSign = performance.now();
  }

  clear(): void {
    clearTimeout(this.timer);
  }

  private check(): void {
    if (this.isWaitingOnUs()) this.extend();
    const { silenceMs, ceilingMs } = this.timeouts;
    const untilCeiling = this.startedAt + ceilingMs - performance.now();
    const untilSilence = this.lastSign + silenceMs - performance.now();
    if (untilCeiling > 0 && untilSilence > 0) {
      this.timer = setTimeout(() => this.check(), Math.min(untilCeiling, untilSilence));
      return;
    }
    const lapse =
      untilSilence > 0 ? `finish within ${ceilingMs / 1000} s` : `answer within ${silenceMs / 1000} s`;
    this.expire(new UpstreamError('timeout', `did not ${lapse}`));
  }
}
