import type {
  Review,
  ReviewCheck,
  ReviewFinding,
  ReviewProfile,
  ReviewSection,
} from '../../core/model/review.js';
import { bareUrl } from '../../core/server-json/bare-url.js';
import { printable, shorten } from '../../core/text/printable.js';
import { describeChanges, newIdentity, versionChanges } from './changes.js';
import type { Entry } from './entry.js';
import { factsOf, offlineEvidence, releaseOf } from './evidence.js';
import { type Case, type Outcome, type Rule, without } from './rule.js';
import { RULES } from './rules.js';
import { decide, type Result } from './verdict.js';

export interface Terms {
  readonly profile: ReviewProfile;
  readonly offline: boolean;
}

interface Judged extends Result {
  readonly section: ReviewSection;
  /** The problems that the older file had too. They are not among the outcome's. */
  readonly inherited: readonly string[];
}

const MAX_FINDINGS_PER_RULE = 10;
const SEVERITIES = ['required', 'expected', 'weighed'] as const;
const FILE_SECTIONS: readonly ReviewSection[] = ['spec', 'toolhive'];

/** An update to the same server is judged on what it changes. Its repository was assessed when it was let in. */
export function isFocused({ entry, older }: Pick<Case, 'entry' | 'older'>): boolean {
  return older !== undefined && newIdentity(older, entry).length === 0;
}

/** Applies the rules to what is known. It is pure. */
export function judge(subject: Case, { profile, offline }: Terms): Review {
  const { entry, older, evidence } = subject;
  const focused = isFocused(subject);
  const applies = (section: ReviewSection): boolean =>
    !(section === 'toolhive' && profile !== 'toolhive') &&
    !(section === 'repository' && focused) &&
    !(FILE_SECTIONS.includes(section) && entry.isBare);
  const results = [...RULES]
    .filter(([section]) => applies(section))
    .flatMap(([section, rules]) =>
      rules.flatMap((rule): Judged[] => {
        const outcome = rule.check(subject);
        return outcome
          ? [{ rule, section, ...lessInherited(outcome, focused ? earlierProblems(rule, subject) : []) }]
          : [];
      }),
    );

  const { verdict, reason } = decide(results);
  const bySeverity = SEVERITIES.flatMap((severity) =>
    results.filter(({ rule }) => rule.severity === severity),
  );
  const repository = factsOf(evidence.source)?.url ?? entry.server.repository?.url;
  const resolved = evidence.packages.map(releaseOf)[0]?.version;
  return {
    server: {
      name: entry.server.name,
      version: entry.server.version || (entry.isBare && resolved) || '',
      type: typeOf(entry),
      repository: repository ? bareUrl(repository) : null,
    },
    profile,
    scope: scopeOf(subject),
    offline,
    verdict,
    summary: offline ? `${reason} This review was offline, so the verdict covers the file alone.` : reason,
    findings: bySeverity.flatMap(({ rule, outcome }) => findingsOf(rule, problemsOf(outcome))),
    unchecked: bySeverity.flatMap(({ rule: { id, severity }, outcome }) =>
      outcome.status === 'unchecked' ? { rule: id, severity, reason: printable(outcome.reason) } : [],
    ),
    inherited: bySeverity.flatMap(({ rule, inherited }) => findingsOf(rule, inherited)),
    changes: older ? describeChanges(older, entry) : [],
    checks: results.map(checkOf),
  };
}

function problemsOf(outcome: Outcome | undefined): readonly string[] {
  return outcome?.status === 'fail' ? outcome.problems : [];
}

/** What the rule finds in the older file alone. It lay where this one lies. */
function earlierProblems(rule: Rule, { entry, older, listed, now }: Case): readonly string[] {
  if (!older) return [];
  const evidence = offlineEvidence(older.server);
  return problemsOf(rule.check({ entry: { ...older, place: entry.place }, listed, evidence, now }));
}

function lessInherited(outcome: Outcome, earlier: readonly string[]): Pick<Judged, 'outcome' | 'inherited'> {
  if (outcome.status !== 'fail') return { outcome, inherited: [] };
  const problems = without(outcome.problems, earlier);
  const inherited = without(outcome.problems, problems);
  return {
    outcome: problems.length > 0 ? { ...outcome, problems } : { status: 'pass', note: '' },
    inherited,
  };
}

function findingsOf({ id: rule, severity, fix }: Rule, problems: readonly string[]): ReviewFinding[] {
  const rest = problems.length - MAX_FINDINGS_PER_RULE;
  const messages =
    rest > 1 ? [...problems.slice(0, MAX_FINDINGS_PER_RULE), `There are ${rest} more like these.`] : problems;
  return messages.map((message) => ({ rule, severity, message: printable(message), fix }));
}

function checkOf({ rule: { id, title, severity }, section, outcome, inherited }: Judged): ReviewCheck {
  const isInherited = outcome.status === 'pass' && inherited.length > 0;
  const said =
    outcome.status === 'fail' ? outcome.problems[0] : 'note' in outcome ? outcome.note : outcome.reason;
  const note = printable(shorten((isInherited ? inherited[0] : said) ?? '', 1000));
  return { rule: id, title, section, severity, status: isInherited ? 'inherited' : outcome.status, note };
}

function scopeOf({ entry, older, listed }: Case): Review['scope'] {
  if (!older) return listed ? 'listed' : 'new';
  return versionChanges(older, entry).length > 0 ? 'version-update' : 'config-change';
}

function typeOf({ server }: Entry): string {
  const kinds = server.packages.map(({ registryType }) =>
    registryType === 'oci' ? 'container' : `${registryType} package`,
  );
  return [...new Set([...kinds, ...server.remotes.map(() => 'remote')])].join(', ') || 'none';
}
