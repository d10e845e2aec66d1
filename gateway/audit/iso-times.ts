/** Writes times as `toISOString` does, which is slow enough to be worth doing only once a second. */
export class IsoTimes {
  private second = Number.NaN;
  private start = '';

  of(ms: number): string {
    const second = Math.floor(ms / 1000);
    if (second !== this.second) this.start = new Date(ms).toISOString().slice(0, -'000Z'.length);
    this.second = second;
    return `${this.start}${String(ms - second * 1000).padStart(3, '0')}Z`;
  }
}
