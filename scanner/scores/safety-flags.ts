import type { SafetyFlagId } from '../../core/model/scores.js';
import { describeActivity, idleDays } from './idle-days.js';
import { POPULAR_NAMES } from './popular-names.js';
import type { SafetyFacts } from './safety-facts.js';
import { runsDownloadedCode } from './shell-pipe.js';
import { resemblanceTo } from './typosquat.js';

const STALE_AFTER_DAYS = 180;
const ABANDONED_AFTER_DAYS = 365;
/** Mirrors and scanners download every package now and then, so a handful is no sign of use. */
const LOW_WEEKLY_DOWNLOADS = 50;
const MAX_QUOTED_CHARACTERS = 200;
const FIND_RESEMBLANCE = { npm: resemblanceTo(POPULAR_NAMES.npm), pypi: resemblanceTo(POPULAR_NAMES.pypi) };

/** The evidence where a flag applies, null where it does not, undefined where its fact was never seen. */
type Verdict = string | null | undefined;

interface FlagRule {
  readonly penalty: number;
  readonly judge: (facts: SafetyFacts, now: Date) => Verdict;
}

function given<Fact>(fact: Fact | undefined, judge: (fact: Fact) => string | null): Verdict {
  return fact === undefined ? undefined : judge(fact);
}

function ifAbsent(fact: string | boolean | null | undefined, evidence: string): Verdict {
  return given(fact, (present) => (present ? null : evidence));
}

/** A publisher's words end up in terminals and in the database, so they become one short, printable line. */
function quote(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ').trim();
  const short = line.length > MAX_QUOTED_CHARACTERS ? `${line.slice(0, MAX_QUOTED_CHARACTERS)}…` : line;
  return `"${short.toWellFormed()}"`;
}

function idleBetween(afterDays: number, upToDays: number): FlagRule['judge'] {
  return ({ lastActivity }, now) =>
    given(lastActivity, (last) => {
      const days = idleDays(last, now);
      return days > afterDays && days <= upToDays ? describeActivity(last, now) : null;
    });
}

function riskyInstallScript(scripts: Readonly<Record<string, string>>): string | null {
  const risky = Object.entries(scripts).find(([, command]) => runsDownloadedCode(command));
  return risky ? `Its ${risky[0]} script runs code that it downloads: ${quote(risky[1])}` : null;
}

function imitation({ name, ecosystem }: SafetyFacts): string | null {
  const resemblance = ecosystem ? FIND_RESEMBLANCE[ecosystem](name) : null;
  if (resemblance === null) return null;
  return {
    'look-alike': `Its name differs from ${resemblance.original} only in punctuation or look-alike characters.`,
    misspelling: `Its name could be a mistyping of ${resemblance.original}.`,
    'swapped-scope': `It has the name of ${resemblance.original}, but not its scope.`,
  }[resemblance.kind];
}

/** The flags and penalties are MCP Rating's. The thresholds are ours: see docs/scores.md. */
export const FLAG_RULES: Readonly<Record<SafetyFlagId, FlagRule>> = {
  deprecated: {
    penalty: 30,
    judge: (facts) =>
      given(facts.deprecation, (notice) =>
        notice === null ? null : `Its publisher deprecated it: ${quote(notice)}`,
      ),
  },
  'install-script-risk': { penalty: 30, judge: (facts) => given(facts.installScripts, riskyInstallScript) },
  archived: {
    penalty: 25,
    judge: (facts) =>
      given(facts.archived, (archived) => (archived ? 'Its repository has been archived.' : null)),
  },
  abandoned: { penalty: 25, judge: idleBetween(ABANDONED_AFTER_DAYS, Infinity) },
  'possible-typosquat': { penalty: 20, judge: imitation },
  'no-repository': {
    penalty: 15,
    judge: ({ repository, repositoryIsHidden }) =>
      repository && repositoryIsHidden
        ? 'The repository that it names is gone or private.'
        : ifAbsent(repository, 'It names no source repository.'),
  },
  stale: { penalty: 10, judge: idleBetween(STALE_AFTER_DAYS, ABANDONED_AFTER_DAYS) },
  'no-license': { penalty: 10, judge: (facts) => ifAbsent(facts.license, 'It declares no licence.') },
  'no-install-command': {
    penalty: 8,
    judge: (facts) => ifAbsent(facts.runnable, 'It has no program to start and no endpoint to connect to.'),
  },
  'unverified-publisher': {
    penalty: 8,
    judge: (facts) =>
      ifAbsent(facts.verifiedNamespace ?? facts.publisher, 'It names no author and no maintainer.'),
  },
  'low-adoption': {
    penalty: 5,
    judge: (facts) =>
      given(facts.weeklyDownloads, (count) =>
        count < LOW_WEEKLY_DOWNLOADS
          ? `Its downloads last week came to ${count}, which is under ${LOW_WEEKLY_DOWNLOADS}.`
          : null,
      ),
  },
};
