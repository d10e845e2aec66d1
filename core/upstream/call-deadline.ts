import { UpstreamError } from './errors.js';

export interface CallTimeouts {
  readonly silenceMs: number;
  readonly ceilingMs: number;
  /** When the first round began, for a call that takes several. */
  readonly startedAt?: number;
}

/** Ends a call after a silence. Progress, or waiting for a person, puts that off, but never past the ceiling. */
export class CallDeadline {
  private readonly endsAt: number;
  private lastSign = performance.now();
  private timer: NodeJS.Timeout;

  constructor(
    private readonly timeouts: CallTimeouts,
    /** True while the server waits for an answer from our side. */
    private readonly isWaitingOnUs: () => boolean,
    private readonly expire: (reason: UpstreamError) => void,
  ) {
    this.endsAt = (timeouts.startedAt ?? this.lastSign) + timeouts.ceilingMs;
    const firstCheck = Math.min(timeouts.silenceMs, this.endsAt - this.lastSign);
    this.timer = setTimeout(() => this.check(), Math.max(Math.ceil(firstCheck), 0));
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
    const untilCeiling = this.endsAt - performance.now();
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
