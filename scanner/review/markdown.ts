import type { Review, ReviewCheck, ReviewFinding, ReviewSection } from '../../core/model/review.js';
import { printable, shorten } from '../../core/text/printable.js';

const SECTION_TITLES: Readonly<Record<ReviewSection, string>> = {
  update: 'Update',
  spec: 'Specification',
  toolhive: 'ToolHive registry',
  security: 'Security',
  remote: 'Remote',
  repository: 'Repository',
};
const SCOPES: Readonly<Record<Review['scope'], string>> = {
  new: 'new server',
  listed: 'listed entry',
  'version-update': 'version update',
  'config-change': 'config change',
};
const STATUSES: Readonly<Record<ReviewCheck['status'], string>> = {
  pass: 'Pass',
  fail: '**Fail**',
  unchecked: 'Unchecked',
  inherited: 'Fail, as before',
};

/** In a code span GitHub makes no link, image, mention or markup of a stranger's text. */
function code(text: string): string {
  const safe = printable(shorten(text, 300)).replaceAll('`', "'").replaceAll('|', '\u2223');
  return safe.trim() === '' ? '`""`' : `\`${safe}\``;
}

/** Our sentences put others' text in double quotes. It can hold a quote itself, so the rest is made harmless too. */
function prose(sentence: string): string {
  const parts = printable(sentence).split(/"([^"]*)"/);
  return parts
    .map((part, index) => {
      if (index % 2 === 1) return part === '' ? '""' : code(part);
      return part
        .replaceAll(/[\\`*_[\]<>|~&$]/g, '\\$&')
        .replaceAll(/[@#]|:(?=\/\/)|(?<=www)(?=\.)/gi, '$&&#8203;');
    })
    .join('');
}

function block(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`### ${title}`, lines.join('\n')] : [];
}

/** A rule's findings stand together, above the one fix that they share. */
function findingLines(findings: readonly ReviewFinding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))].flatMap((rule) => {
    const own = findings.filter((finding) => finding.rule === rule);
    const lines = own.map(({ message }) => `  - ${prose(message)}`);
    return [`- **${rule}** (${own[0]?.severity})`, ...lines, `  - Fix: ${prose(own[0]?.fix ?? '')}`];
  });
}

function uncheckedLines({ unchecked }: Review): string[] {
  return [...new Set(unchecked.map(({ reason }) => reason))].map((reason) => {
    const rules = unchecked.filter((gap) => gap.reason === reason);
    const listed = rules.map(({ rule, severity }) =>
      severity === 'required' ? `**${rule}** (required)` : rule,
    );
    return `- ${prose(reason)} Not checked: ${listed.join(', ')}.`;
  });
}

function table(checks: readonly ReviewCheck[]): string[] {
  if (checks.every(({ status }) => status === 'unchecked')) return [];
  const rows = checks.map(
    ({ title, severity, status, note }) =>
      `| ${title} | ${severity} | ${STATUSES[status]} | ${prose(note)} |`,
  );
  return ['| Check | Severity | Status | Notes |', '| --- | --- | --- | --- |', ...rows];
}

/** The body of a review on a pull request. */
export function formatReview(review: Review): string {
  const { server, findings, checks } = review;
  return [
    '## MCP Server Review',
    [
      `- **Server**: ${code(server.name)}${server.version && `, version ${code(server.version)}`}`,
      `- **Type**: ${prose(server.type)}`,
      `- **Repository**: ${server.repository === null ? 'none named' : code(server.repository)}`,
      `- **Scope**: ${SCOPES[review.scope]}, ${review.profile} profile`,
      `- **Verdict**: ${review.verdict}${review.offline ? ' (the file alone)' : ''}`,
    ].join('\n'),
    prose(review.summary),
    ...block('Must fix', findingLines(findings.filter(({ severity }) => severity === 'required'))),
    ...block('Suggestions', findingLines(findings.filter(({ severity }) => severity !== 'required'))),
    ...block('Unchecked', uncheckedLines(review)),
    ...block(
      'What changed',
      review.changes.map((change) => `- ${prose(change)}`),
    ),
    ...block('Already so in the older file', findingLines(review.inherited)),
    ...Object.entries(SECTION_TITLES).flatMap(([section, title]) =>
      block(title, table(checks.filter((check) => check.section === section))),
    ),
  ].join('\n\n');
}

/** Several reviews, below a table of their verdicts. */
export function formatReviews(reviews: readonly Review[]): string {
  const rows = reviews.map(
    ({ server, verdict, summary }) => `| ${code(server.name)} | ${verdict} | ${prose(summary)} |`,
  );
  const overview = ['| Server | Verdict | Why |', '| --- | --- | --- |', ...rows].join('\n');
  return [`## ${reviews.length} servers reviewed`, overview, ...reviews.map(formatReview)].join('\n\n');
}
