type Weights = Readonly<Record<string, number>>;

const IMPACT: Weights = { H: 0.56, L: 0.22, N: 0 };

/** The base score of a CVSS 3 vector, as section 7 of FIRST's 3.1 specification defines it. */
export function cvss3BaseScore(vector: string): number | undefined {
  if (!vector.startsWith('CVSS:3.')) return undefined;
  const metrics = new Map(vector.split('/').map((pair) => [pair.split(':')[0], pair.split(':')[1]]));
  const weight = (metric: string, weights: Weights): number => weights[metrics.get(metric) ?? ''] ?? NaN;
  const changesScope = metrics.get('S') === 'C';

  const harm = 1 - ['C', 'I', 'A'].reduce((spared, metric) => spared * (1 - weight(metric, IMPACT)), 1);
  const impact = changesScope ? 7.52 * (harm - 0.029) - 3.25 * (harm - 0.02) ** 15 : 6.42 * harm;
  const exploitability =
    8.22 *
    weight('AV', { N: 0.85, A: 0.62, L: 0.55, P: 0.2 }) *
    weight('AC', { L: 0.77, H: 0.44 }) *
    weight('PR', changesScope ? { N: 0.85, L: 0.68, H: 0.5 } : { N: 0.85, L: 0.62, H: 0.27 }) *
    weight('UI', { N: 0.85, R: 0.62 });
  const total = Math.min(weight('S', { U: 1, C: 1.08 }) * (impact + exploitability), 10);
  if (Number.isNaN(total)) return undefined;
  // Rounded first to five places, so that an error in the last bit cannot round it up a tenth.
  return impact <= 0 ? 0 : Math.ceil(Math.round(total * 100_000) / 10_000) / 10;
}
