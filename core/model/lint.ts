/** From least to most serious. Only the description scan reports `high`. */
export const LINT_SEVERITIES = ['low', 'medium', 'high'] as const;
export type LintSeverity = (typeof LINT_SEVERITIES)[number];

export type LintCategory = 'design' | 'security';

export type LintDimension =
  'contextCost' | 'toolSurface' | 'naming' | 'descriptions' | 'schemaClarity' | 'safetySemantics';

export type LintGrade = 'A' | 'B' | 'C' | 'D' | 'F';

export interface LintFinding {
  readonly rule: string;
  readonly category: LintCategory;
  readonly severity: LintSeverity;
  /** The server's own name for the tool. Null for a prompt, the instructions or the manifest as a whole. */
  readonly tool: string | null;
  /** One printable line. It may quote the server's text. */
  readonly message: string;
  readonly fix: string;
  /** A JSON Pointer into what was examined, such as `/tools/3/description`. */
  readonly pointer: string;
}

export interface LintReport {
  /** 0 to 100. */
  readonly score: number;
  readonly grade: LintGrade;
  /** An estimate of what the tools and instructions add to every request. */
  readonly tokens: number;
  /** Each from 0 to 100. */
  readonly dimensions: Readonly<Record<LintDimension, number>>;
  /** In the manifest's order. */
  readonly tools: readonly { readonly name: string; readonly tokens: number }[];
  /** The most serious first. */
  readonly findings: readonly LintFinding[];
}

export function severityRank(severity: LintSeverity): number {
  return LINT_SEVERITIES.indexOf(severity);
}
