import type { ReviewSeverity } from '../../core/model/review.js';
import { quoted } from '../../core/text/printable.js';
import type { Entry } from './entry.js';
import type { Evidence, Seen, Unchecked } from './evidence.js';

/** All that a rule may look at. */
export interface Case {
  readonly entry: Entry;
  /** The file that this one replaces. */
  readonly older?: Entry;
  /** Whether ToolHive's registry lists it already. */
  readonly listed: boolean;
  readonly evidence: Evidence;
  readonly now: Date;
}

export type Outcome =
  | { readonly status: 'pass'; readonly note: string }
  | { readonly status: 'fail'; readonly problems: readonly string[]; readonly rejects?: boolean }
  | Unchecked;

export interface Rule {
  readonly id: string;
  /** What holds when it passes. */
  readonly title: string;
  readonly severity: ReviewSeverity;
  readonly fix: string;
  /** Gives nothing where the rule does not apply. */
  readonly check: (subject: Case) => Outcome | undefined;
}

const MAX_NAMES_LISTED = 8;
const DAY_MS = 86_400_000;

export function pass(note = ''): Outcome {
  return { status: 'pass', note };
}

export function fail(problem: string): Outcome {
  return { status: 'fail', problems: [problem] };
}

/** For what no change to the file can mend. */
export function reject(problem: string): Outcome {
  return { status: 'fail', problems: [problem], rejects: true };
}

/** Fails with those of the problems that are text, and passes if none is. */
export function failOn(candidates: readonly (string | false | undefined)[], note = ''): Outcome {
  const problems = [...new Set(candidates.filter((problem) => typeof problem === 'string'))];
  return problems.length > 0 ? { status: 'fail', problems } : pass(note);
}

/** Judges facts that were looked up. Without them, the rule is unchecked. */
export function given<Facts>(
  seen: Seen<Facts>,
  judge: (facts: Facts) => Outcome | undefined,
): Outcome | undefined {
  return 'facts' in seen ? judge(seen.facts) : seen;
}

/** One outcome for several packages or remotes. It passes only if each of them does. */
export function allOf(outcomes: readonly (Outcome | undefined)[]): Outcome | undefined {
  const failures = outcomes.filter((outcome) => outcome?.status === 'fail');
  if (failures.length > 0) {
    const problems = [...new Set(failures.flatMap((failure) => failure.problems))];
    return { status: 'fail', problems, rejects: failures.some(({ rejects }) => rejects) };
  }
  const notes = outcomes.filter((outcome) => outcome?.status === 'pass').map(({ note }) => note);
  const gap = outcomes.find((outcome) => outcome?.status === 'unchecked');
  return gap ?? (notes.length > 0 ? pass([...new Set(notes)].join(' ').trim()) : undefined);
}

export function names(list: readonly string[]): string {
  const listed = list.slice(0, MAX_NAMES_LISTED).map(quoted).join(', ');
  return list.length > MAX_NAMES_LISTED ? `${listed} and ${list.length - MAX_NAMES_LISTED} more` : listed;
}

export function daysSince(time: string, now: Date): number {
  return Math.max(0, Math.floor((now.getTime() - Date.parse(time)) / DAY_MS));
}

export function without(list: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return [...new Set(list)].filter((item) => !known.has(item));
}
