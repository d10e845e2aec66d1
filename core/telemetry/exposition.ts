import type { Histogram, Labels, Point } from './instruments.js';

export const EXPOSITION_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

const UNIT_SUFFIXES = { s: '_seconds', By: '_bytes' } as const;

/** By its OpenTelemetry name. */
interface Described {
  readonly name: string;
  readonly unit?: keyof typeof UNIT_SUFFIXES;
  readonly help: string;
}

interface HistogramMetric extends Described {
  readonly type: 'histogram';
  readonly histogram: Histogram;
}

/** Read when it is collected, from what `Sample` holds at that moment. */
export interface ReadMetric<Sample> extends Described {
  readonly type: 'counter' | 'gauge';
  /** Undefined where it cannot be known now. */
  readonly read: (sample: Sample) => number | readonly Point[] | undefined;
}

export type Metric<Sample> = HistogramMetric | ReadMetric<Sample>;

export function pointsOf<Sample>({ read }: ReadMetric<Sample>, sample: Sample): readonly Point[] {
  const value = read(sample) ?? [];
  return typeof value === 'number' ? [{ labels: {}, value }] : value;
}

/**
 * Prometheus's text format, with the names that a collector would give the same metrics. OpenTelemetry's own
 * serializer would bring its SDK into a gateway that exports nothing, and leaves units out of names.
 */
export function exposition<Sample>(metrics: readonly Metric<Sample>[], sample: Sample): string {
  return metrics
    .flatMap((metric) => {
      const { unit, type, help } = metric;
      const name = `${legal(metric.name)}${unit ? UNIT_SUFFIXES[unit] : ''}${type === 'counter' ? '_total' : ''}`;
      const lines =
        metric.type === 'histogram'
          ? histogramLines(name, metric.histogram)
          : pointsOf(metric, sample).map(({ labels, value }) => line(name, labels, value));
      return [`# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`, ...lines];
    })
    .join('');
}

function histogramLines(name: string, { bounds, distributions }: Histogram): string[] {
  return distributions.flatMap(({ labels, counts, sum }) => {
    let total = 0;
    const buckets = counts.map((count, index) =>
      line(`${name}_bucket`, { ...labels, le: String(bounds[index] ?? '+Inf') }, (total += count)),
    );
    return [...buckets, line(`${name}_sum`, labels, sum), line(`${name}_count`, labels, total)];
  });
}

function line(name: string, labels: Labels, value: number): string {
  const pairs = Object.entries(labels).map(
    ([key, text]) => `${legal(key)}="${text.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
  );
  return `${name}${pairs.length > 0 ? `{${pairs.join()}}` : ''} ${value}\n`;
}

function legal(name: string): string {
  return name.replaceAll('.', '_');
}
