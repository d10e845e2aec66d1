import type {
  CatalogClaim,
  CatalogEntry,
  CatalogRun,
  CatalogScores,
  CatalogSummary,
} from '../../core/model/catalog.js';
import { printable, shorten } from '../../core/text/printable.js';
import { type Columns, shortTime } from '../output.js';

const MAX_VERSIONS_SHOWN = 8;

/** A heading line and its details. */
export type Section = readonly [heading: string, ...details: string[]];

export const ENTRY_COLUMNS: Columns<CatalogSummary> = {
  NAME: ({ name }) => name,
  VERSION: ({ version, status }) => `${shorten(version, 20)}${status === 'active' ? '' : ` (${status})`}`,
  RUNS: ({ launch }) => launch?.kind,
  SAFETY: ({ safety, band, enriched }) =>
    safety === null ? band : `${safety} ${band}${enriched ? '' : '*'}`,
  QUALITY: ({ quality }) => quality,
  'START TEST': ({ startTest }) => startTest ?? 'untested',
  DESCRIPTION: ({ description }) => shorten(description.replace(/\s+/g, ' '), 60),
};

export const RUN_COLUMNS: Columns<CatalogRun> = {
  BEGUN: ({ createdAt }) => shortTime(createdAt),
  TRIGGER: ({ trigger }) => trigger,
  STATE: ({ state }) => state,
  ROWS: (run) => run.import?.rows,
  ADDED: (run) => run.import?.added,
  SKIPPED: (run) => run.import?.skipped,
  PROBLEM: ({ error, crawl }) => error ?? crawl?.sources.find(({ problem }) => problem)?.problem,
};

/** No line of a stranger's can pass for one of ours. */
export function formatSections(sections: readonly Section[]): string {
  return sections.map((lines) => lines.map(printable).join('\n  ')).join('\n\n');
}

export function scoreSections({ safety, quality, vulnerabilities, startTest }: CatalogScores): Section[] {
  if (!safety || !quality) return [['Unscored: a directory points to it, and nothing more is known.']];
  const { score, band, floor, flags, unknown } = safety;
  return [
    [
      `Safety ${score}, ${band}${floor < score ? `; ${floor} if all that is unknown applied` : ''}`,
      ...flags.map(({ id, penalty, evidence }) => `-${penalty} ${id}: ${evidence}`),
      ...(unknown.length > 0 ? [`Unknown: ${unknown.join(', ')}`] : []),
      ...(vulnerabilities ?? []).map(
        ({ id, severity, summary }) => `Vulnerability ${id} (${severity}): ${summary}`,
      ),
    ],
    [
      `Quality ${quality.score}${quality.ceiling > quality.score ? `; up to ${quality.ceiling} with all that is unknown` : ''}`,
    ],
    startTest ? [`Start test: ${startTest.outcome}`, startTest.reason] : ['Start test: not run'],
  ];
}

function claimSection(claim: CatalogClaim): Section {
  const {
    source,
    name,
    version,
    status,
    observedAt,
    verifiedNamespace,
    repository,
    repositoryVouched,
    license,
    tools,
  } = claim;
  const tie = repositoryVouched
    ? 'tied to it by the source'
    : "the publisher's word only, so it earns nothing";
  const details = [
    `${name} ${version}, ${status}`,
    verifiedNamespace && `Namespace: ${verifiedNamespace}, whose owner the registry checked`,
    repository && `Repository: ${repository} (${tie})`,
    license && `Licence: ${license}`,
    tools.length > 0 ? `Tools: ${shorten(tools.join(', '), 200)}` : null,
  ];
  return [`${source} says, as of ${shortTime(observedAt)}`, ...details.filter((line) => line !== null)];
}

export function describeEntry(entry: CatalogEntry): string {
  const { name, version, status, description, launch, installedAs, versions, serverJson } = entry;
  const shownVersions = versions
    .filter((each) => each.version !== '')
    .slice(0, MAX_VERSIONS_SHOWN)
    .map(
      (each) => `${each.version}  ${each.status}  ${each.publishedAt?.slice(0, 10) ?? '-'}  ${each.source}`,
    );
  return formatSections([
    [
      `${name} ${version}${status === 'active' ? '' : ` (${status})`}`,
      description.replace(/\s+/g, ' ') || (serverJson.websiteUrl ?? 'It has no description.'),
      launch ? `Runs: ${launch.kind} ${launch.reference}` : 'It has nothing that Gatehouse can run.',
      ...(installedAs.length > 0 ? [`Installed as: ${installedAs.join(', ')}`] : []),
    ],
    ...scoreSections(entry.scores),
    ...entry.claims.map(claimSection),
    ...(shownVersions.length > 0 ? [['Versions', ...shownVersions] as const] : []),
  ]);
}
