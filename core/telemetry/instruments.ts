export type Labels = Readonly<Record<string, string>>;

/** Names the labels of a series by its keys. An empty value is left out. */
type Labelling = (first: string, second: string, third: string, last: string) => Labels;

/** Beyond this many series of one metric, a new one gets `OTHER` as its last key. */
export const MAX_SERIES = 2000;
export const OTHER = '_OTHER';

/** The MCP conventions' buckets, in seconds. */
export const MCP_BUCKETS: readonly number[] = [
  0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300,
];
export const COMMIT_BUCKETS: readonly number[] = [
  0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5,
];

export interface Point {
  readonly labels: Labels;
  value: number;
}

export interface Distribution {
  readonly labels: Labels;
  /** One for each bound and one for the rest, not added up. */
  readonly counts: number[];
  sum: number;
}

/** Nested maps, so that finding a series builds no key and allocates nothing. */
class Series<T> {
  readonly all: T[] = [];
  private readonly root = new Map<string, Map<string, Map<string, Map<string, T>>>>();

  constructor(
    private readonly labelling: Labelling,
    private readonly create: (labels: Labels) => T,
  ) {}

  at(first: string, second: string, third: string, last: string): T {
    const siblings = branch(branch(branch(this.root, first), second), third);
    return siblings.get(last) ?? this.add(siblings, [first, second, third, last]);
  }

  private add(siblings: Map<string, T>, [first, second, third, last]: Parameters<Labelling>): T {
    if (this.all.length >= MAX_SERIES && last !== '' && last !== OTHER)
      return this.at(first, second, third, OTHER);
    const labels = Object.entries(this.labelling(first, second, third, last));
    const series = this.create(Object.fromEntries(labels.filter(([, value]) => value !== '')));
    siblings.set(last, series);
    this.all.push(series);
    return series;
  }
}

function branch<T>(parent: Map<string, Map<string, T>>, key: string): Map<string, T> {
  let child = parent.get(key);
  if (!child) parent.set(key, (child = new Map<string, T>()));
  return child;
}

/** Every key but the last must come from a bounded set. */
export class Counter {
  private readonly series: Series<Point>;

  constructor(labelling: Labelling) {
    this.series = new Series(labelling, (labels) => ({ labels, value: 0 }));
  }

  get points(): readonly Point[] {
    return this.series.all;
  }

  add(first: string, second: string, third: string, last: string): void {
    this.series.at(first, second, third, last).value++;
  }
}

/** Its keys are those of a `Counter`. With no labelling it has one series, from the start. */
export class Histogram {
  /** OpenTelemetry cannot read buckets as it reads a count, so it is told each value. */
  mirror: { record(value: number, labels: Labels): void } | undefined;
  private readonly series: Series<Distribution>;

  constructor(
    readonly bounds: readonly number[],
    labelling?: Labelling,
  ) {
    this.series = new Series(labelling ?? (() => ({})), (labels) => ({
      labels,
      counts: [...bounds, Infinity].map(() => 0),
      sum: 0,
    }));
    if (!labelling) this.series.at('', '', '', '');
  }

  get distributions(): readonly Distribution[] {
    return this.series.all;
  }

  /** Records the seconds that have passed since a reading of `performance.now()`. */
  since(startedAt: number, first = '', second = '', third = '', last = ''): void {
    const seconds = (performance.now() - startedAt) / 1000;
    const series = this.series.at(first, second, third, last);
    let bucket = 0;
    while (seconds > (this.bounds[bucket] ?? Infinity)) bucket++;
    series.counts[bucket] = (series.counts[bucket] ?? 0) + 1;
    series.sum += seconds;
    this.mirror?.record(seconds, series.labels);
  }
}
