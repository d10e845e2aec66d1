import { InputError } from '../../core/model/errors.js';
import { type LintSeverity, severityRank } from '../../core/model/lint.js';
import { printable, quoted } from '../../core/text/printable.js';
import { nearest } from '../../core/text/suggest.js';
import { lintManifest } from '../../scanner/lint/index.js';
import { LINT_RULES } from '../../scanner/lint/rules.js';
import { note, print, printJson } from '../output.js';
import { type FileReport, fileReport, type Rates } from './file-report.js';
import { readManifestFile } from './manifest-file.js';
import { sarifLog } from './sarif.js';
import { textReport } from './text-report.js';

export interface LintOptions extends Rates {
  readonly format: 'text' | 'json' | 'sarif';
  readonly all?: boolean;
  readonly failOn: LintSeverity | 'never';
  readonly minScore?: number;
  readonly ignore?: readonly string[];
}

/** Returns the exit code. A file that cannot be read is named, and the others are still linted. */
export async function runLint(files: readonly string[], options: LintOptions): Promise<number> {
  const ignored = new Set(options.ignore?.map(knownRule));
  const reports: FileReport[] = [];
  const unreadable: string[] = [];
  for (const file of files) {
    try {
      reports.push(await lintFile(file, ignored, options));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unreadable.push(error.message);
    }
  }
  if (options.format === 'sarif') await printJson(sarifLog(reports, unreadable));
  else if (reports.length > 0 && options.format === 'json') await printJson(reports);
  else if (reports.length > 0) await print(textReport(reports, options.all ?? false));
  const failures = reports.flatMap((report) => failuresOf(report, options));
  for (const problem of [...failures, ...unreadable]) note(printable(problem));
  if (unreadable.length > 0) return 2;
  return failures.length > 0 ? 1 : 0;
}

async function lintFile(file: string, ignored: ReadonlySet<string>, rates: Rates): Promise<FileReport> {
  const source = await readManifestFile(file);
  if (source.caveat) note(printable(source.caveat));
  const report = lintManifest(source.manifest);
  const findings = report.findings.filter(({ rule }) => !ignored.has(rule));
  return fileReport(file, source, { ...report, findings }, rates);
}

function knownRule(id: string): string {
  const ids = LINT_RULES.map((rule) => rule.id);
  if (ids.includes(id)) return id;
  const meant = nearest(id, ids);
  throw new InputError(
    `There is no rule ${quoted(id)}. ${meant ? `Did you mean ${meant}?` : `The rules are ${ids.join(', ')}.`}`,
  );
}

function failuresOf({ file, score, findings }: FileReport, { failOn, minScore = 0 }: LintOptions): string[] {
  const limit = failOn === 'never' ? Infinity : severityRank(failOn);
  const count = findings.filter(({ severity }) => severityRank(severity) >= limit).length;
  const serious = `${count} ${count === 1 ? 'finding' : 'findings'} of ${failOn} severity`;
  return [
    ...(count > 0 ? [`${file} fails: it has ${serious}${failOn === 'high' ? '' : ' or worse'}.`] : []),
    ...(score < minScore ? [`${file} fails: it scores ${score}, below ${minScore}.`] : []),
  ];
}
