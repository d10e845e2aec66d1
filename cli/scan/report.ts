import type { LintReport } from '../../core/model/lint.js';
import type { ScanReport, StartTest } from '../../core/model/scan.js';
import { QUALITY_SIGNALS, type QualityScore, type SafetyScore } from '../../core/model/scores.js';

const MAX_FINDINGS_SHOWN = 5;

/** A heading line and its details. */
type Section = readonly [heading: string, ...details: string[]];

function count(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}

function safetySection({ score, floor, band, flags, unknown, formulaVersion }: SafetyScore): Section {
  return [
    `Safety ${score}, ${band}${floor < score ? `; ${floor} if all that is unknown applied` : ''} (formula ${formulaVersion})`,
    ...flags.map(({ id, penalty, evidence }) => `${`-${penalty}`.padStart(3)}  ${id}: ${evidence}`),
    ...(unknown.length > 0 ? [`  ?  ${unknown.join(', ')}`] : []),
  ];
}

function qualitySection(quality: QualityScore): Section {
  const { score, ceiling, signals, weights, parts, complianceVerified, formulaVersion } = quality;
  return [
    `Quality ${score}${ceiling > score ? `; up to ${ceiling} with all that is unknown` : ''} (formula ${formulaVersion})`,
    ...QUALITY_SIGNALS.flatMap((signal) => {
      const own = parts.filter((part) => part.signal === signal);
      const unknown = own.filter(({ points }) => points === null).map(({ id }) => id);
      const caveat = signal === 'compliance' && !complianceVerified ? ', unverified' : '';
      return [
        `${String(signals[signal]).padStart(3)}  ${signal} (${weights[signal]}%${caveat})`,
        ...own.filter(({ points }) => points !== null).map(({ evidence }) => `       ${evidence}`),
        ...(unknown.length > 0 ? [`       Unknown: ${unknown.join(', ')}.`] : []),
      ];
    }),
  ];
}

function supplySections({ vulnerabilities, installScripts }: ScanReport): Section[] {
  return [
    [
      `Known vulnerabilities: ${vulnerabilities ? vulnerabilities.length || 'none' : 'unknown'}`,
      ...(vulnerabilities ?? []).map(
        ({ id, severity, summary }) => `${severity.padEnd(8)}  ${id}  ${summary}`,
      ),
    ],
    [`Install scripts: ${installScripts === null ? 'unknown' : installScripts ? 'yes' : 'none'}`],
  ];
}

function startTestSection(test: StartTest | null): Section {
  if (!test) return ['Start test: not run'];
  const { outcome, reason, listed } = test;
  const offer = listed && [
    count(listed.tools, 'tool'),
    count(listed.prompts, 'prompt'),
    count(listed.resources, 'resource'),
  ];
  return [`Start test: ${outcome}`, offer ? `${reason} It has ${offer.join(', ')}.` : reason];
}

function lintSection({ score, grade, tokens, findings }: LintReport): Section {
  const rest = findings.length - MAX_FINDINGS_SHOWN;
  return [
    `Lint ${score}, grade ${grade}; about ${count(tokens, 'token')} a request`,
    ...findings
      .slice(0, MAX_FINDINGS_SHOWN)
      .map(
        ({ severity, rule, tool, message }) =>
          `${severity.padEnd(6)}  ${rule}${tool === null ? '' : ` (${JSON.stringify(tool)})`}: ${message}`,
      ),
    ...(rest > 0 ? [`${rest} more; --json has them all.`] : []),
  ];
}

export function formatReport(name: string, report: ScanReport): string {
  const { version, identified, safety, quality, facts, startTest, lint } = report;
  const unseen = facts.flatMap(({ source, problem }) => (problem === null ? [] : `${source}: ${problem}`));
  const sections: Section[] = [[version === null ? name : `${name} ${version}`]];
  if (!identified)
    sections.push(['Its registry entry could not be seen, so these scores rest on its name alone.']);
  if (safety && quality)
    sections.push(safetySection(safety), qualitySection(quality), ...supplySections(report));
  else sections.push(['Unscored: only npm and PyPI packages have scores.']);
  sections.push(startTestSection(startTest));
  if (lint) sections.push(lintSection(lint));
  if (unseen.length > 0) sections.push(['Not seen', ...unseen]);
  return sections.map((lines) => lines.join('\n  ')).join('\n\n');
}
