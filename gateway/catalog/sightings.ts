const MAX_CALLERS = 1000;

/**
 * When each caller was first shown each row as it is now. Policy and groups change a caller's list while no server
 * changes, so no stored time would do. What is forgotten counts as new, which repeats a row and never hides one.
 */
export class Sightings {
  private readonly byCaller = new Map<string, ReadonlyMap<string, Date>>();

  /** Takes all the rows that the caller may see, and gives each its time. */
  date<Row>(caller: string, rows: readonly Row[], now: Date): { row: Row; since: Date }[] {
    const earlier = this.byCaller.get(caller);
    const dated = rows.map((row) => {
      const text = JSON.stringify(row);
      return { row, text, since: earlier?.get(text) ?? now };
    });
    this.byCaller.delete(caller);
    this.byCaller.set(caller, new Map(dated.map(({ text, since }) => [text, since])));
    const [longestAway] = this.byCaller.keys();
    if (this.byCaller.size > MAX_CALLERS && longestAway !== undefined) this.byCaller.delete(longestAway);
    return dated;
  }
}
