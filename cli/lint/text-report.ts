import type { LintDimension } from '../../core/model/lint.js';
import { counted, figure } from '../../core/text/figures.js';
import { printable, shorten } from '../../core/text/printable.js';
import { LINT_RULES } from '../../scanner/lint/rules.js';
import { BEST_IF_UNSAFE } from '../../scanner/lint/score.js';
import { formatTable } from '../output.js';
import type { FileReport, PlacedFinding } from './file-report.js';

const DIMENSION_NAMES: Readonly<Record<LintDimension, string>> = {
  contextCost: 'Context cost',
  toolSurface: 'Tool surface',
  naming: 'Naming',
  descriptions: 'Descriptions',
  schemaClarity: 'Schema clarity',
  safetySemantics: 'Safety semantics',
};

/** How many tools a list shows without `--all`. Security findings are always shown in full. */
const BRIEF = 5;
const BAR_WIDTH = 20;
const MAX_NAME = 80;
const INDENT = ' '.repeat(10);

export function textReport(reports: readonly FileReport[], all: boolean): string {
  const sections = reports.map((report) => fileLines(report, all).map(printable).join('\n'));
  return [...sections, ...(reports.length > 1 ? [summary(reports)] : [])].join('\n\n');
}

function fileLines(report: FileReport, all: boolean): string[] {
  const { file, grade, score, tokens, tools, cost, findings } = report;
  const rates = `${figure(cost.requestsPerDay)} requests a day and $${cost.pricePerMillion} per million tokens`;
  const perYear = cost.perYear < 100 ? cost.perYear.toFixed(2) : figure(Math.round(cost.perYear));
  const groups = groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`);
  const isCapped = score === BEST_IF_UNSAFE && findings[0]?.severity === 'high';
  return [
    `${file}: ${grade}, ${score} out of 100${isCapped ? ', the most with a high security finding' : ''}`,
    `  ${counted(tools.length, 'tool')}, about ${figure(tokens)} tokens on every request`,
    `  $${perYear} a year at ${rates}`,
    '',
    ...Object.entries(DIMENSION_NAMES).map(([key, name]) =>
      dimensionLine(name, report.dimensions[key as LintDimension]),
    ),
    ...toolLines(tools, all),
    ...groups.flatMap((group) => ['', ...ruleLines(group, all)]),
    '',
    `  ${tally(findings)}`,
  ];
}

function dimensionLine(name: string, score: number): string {
  const bar = '█'.repeat(Math.floor((score * BAR_WIDTH) / 100)).padEnd(BAR_WIDTH, '░');
  return `  ${name.padEnd(16)}  ${bar}  ${String(score).padStart(3)}`;
}

function toolLines(tools: FileReport['tools'], all: boolean): string[] {
  if (tools.length === 0) return [];
  const largest = tools.toSorted((a, b) => b.tokens - a.tokens).slice(0, all ? undefined : BRIEF);
  return [
    '',
    `  Tokens of ${largest.length < tools.length ? 'the largest tools' : 'each tool'}`,
    ...largest.map(({ name, tokens }) => `${figure(tokens).padStart(8)}  ${nameOf(name)}`),
  ];
}

/** The findings of one rule. Tools with the same message share a line. */
function ruleLines(findings: Group<PlacedFinding>, all: boolean): string[] {
  const [{ severity, rule, category, fix }] = findings;
  const shown = all || category === 'security' ? findings : findings.slice(0, BRIEF);
  const lines = groupBy(shown, ({ message }) => message).map((alike) => {
    const names = alike.flatMap(({ tool }) => (tool === null ? [] : nameOf(tool))).join(', ');
    return `${names && `${names}: `}${alike[0].message}`;
  });
  const more = findings.length - shown.length;
  return [
    `  ${severity.padEnd(6)}  ${rule}${category === 'security' ? ' (security)' : ''}`,
    ...[
      ...lines,
      ...(more > 0 ? [`And ${figure(more)} more; --all lists them.`] : []),
      `Why: ${LINT_RULES.find(({ id }) => id === rule)?.reason}`,
      `Fix: ${fix}`,
    ].map((line) => INDENT + line),
  ];
}

function tally(findings: readonly PlacedFinding[]): string {
  if (findings.length === 0) return 'No findings.';
  const parts = groupBy(findings, ({ severity }) => severity).map(
    (group) => `${figure(group.length)} ${group[0].severity}`,
  );
  return `${counted(findings.length, 'finding')}: ${parts.join(', ')}.`;
}

function summary(reports: readonly FileReport[]): string {
  return formatTable<FileReport>(
    {
      FILE: ({ file }) => file,
      GRADE: ({ grade }) => grade,
      SCORE: ({ score }) => score,
      TOOLS: ({ tools }) => tools.length,
      TOKENS: ({ tokens }) => figure(tokens),
      FINDINGS: ({ findings }) => findings.length,
      HIGH: ({ findings }) => findings.filter(({ severity }) => severity === 'high').length,
    },
    reports,
  );
}

type Group<Item> = [Item, ...Item[]];

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Group<Item>[] {
  const groups = new Map<string, Group<Item>>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

function nameOf(name: string): string {
  return shorten(name, MAX_NAME) || '(no name)';
}
