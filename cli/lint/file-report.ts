import type { LintFinding, LintReport } from '../../core/model/lint.js';
import { linesOf } from './line-numbers.js';
import type { ManifestFile } from './manifest-file.js';

export interface Rates {
  readonly requestsPerDay: number;
  readonly pricePerMillion: number;
}

export interface PlacedFinding extends LintFinding {
  readonly line: number;
}

/** One entry of `lint --json`. */
export interface FileReport extends LintReport {
  readonly file: string;
  readonly cost: Rates & { readonly perYear: number };
  readonly findings: readonly PlacedFinding[];
}

export function fileReport(file: string, source: ManifestFile, report: LintReport, rates: Rates): FileReport {
  const { requestsPerDay, pricePerMillion } = rates;
  const { findings, ...summary } = report;
  const lines = linesOf(
    source.json,
    findings.map(({ pointer }) => source.pathOf(pointer)),
  );
  return {
    file,
    ...summary,
    cost: { requestsPerDay, pricePerMillion, perYear: yearlyCost(report.tokens, rates) },
    findings: findings.map((finding, index) => ({ ...finding, line: lines[index] ?? 1 })),
  };
}

/** To the cent. */
function yearlyCost(tokens: number, { requestsPerDay, pricePerMillion }: Rates): number {
  return Math.round((tokens * requestsPerDay * 365 * pricePerMillion) / 10_000) / 100;
}
