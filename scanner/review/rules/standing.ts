import { counted } from '../../../core/text/figures.js';
import { quoted } from '../../../core/text/printable.js';
import { unchecked } from '../evidence.js';
import { daysSince, fail, failOn, given, type Outcome, pass, type Rule } from '../rule.js';
import { givenProject } from './project.js';

const UNANSWERED_DAYS = 28;
const IDLE_DAYS = 183;
const YOUNG_REPOSITORY_DAYS = 30;
const YOUNG_ACCOUNT_DAYS = 90;
const MIN_STARS = 5;
const SEMANTIC_TAG = /(^|[@/_-])v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;

export const CHANGELOG = /(^|\/)(changelog|changes|history|release[-_]?notes)(\.\w+)?$/i;

/** The same sentence serves as the note and as the finding. */
function holds(isFine: boolean, fact: string): Outcome {
  return isFine ? pass(fact) : fail(fact);
}

const issuesAnswered: Rule = {
  id: 'issues-answered',
  title: 'Issues get an answer',
  severity: 'weighed',
  fix: 'Answer each issue within four weeks.',
  check: ({ evidence, now }) =>
    given(evidence.repository.silentIssues, ({ issues, isComplete }) => {
      const waits = issues
        .map(({ openedAt }) => daysSince(openedAt, now))
        .filter((days) => days >= UNANSWERED_DAYS);
      if (waits.length === 0)
        return isComplete ? pass() : unchecked('It has more open issues than a review reads.');
      return fail(
        `Nobody has answered ${counted(waits.length, 'issue')}, the oldest for ${Math.max(...waits)} days.`,
      );
    }),
};

const recentActivity: Rule = {
  id: 'recent-activity',
  title: 'It is being worked on',
  severity: 'weighed',
  fix: 'Find out whether it is still maintained.',
  check: ({ evidence, now }) =>
    given(evidence.repository.lastCommit, ({ at }) => {
      if (at === null) return fail('The repository has no commits.');
      const days = daysSince(at, now);
      return holds(days < IDLE_DAYS, `The last commit is ${counted(days, 'day')} old.`);
    }),
};

const releases: Rule = {
  id: 'releases',
  title: 'It has releases, with semantic tags and notes',
  severity: 'weighed',
  fix: 'Tag each release as vMAJOR.MINOR.PATCH, and say what changed.',
  check: ({ evidence: { repository } }) =>
    given(repository.releases, ({ releases: published }) =>
      given(repository.tags, ({ tags }) =>
        given(repository.layout, ({ paths }) => {
          const tag = published[0]?.tag ?? tags.find(({ name }) => SEMANTIC_TAG.test(name))?.name;
          if (tag === undefined) return fail('The repository has no release.');
          const hasNotes = published.some(({ notes }) => notes) || paths.some((path) => CHANGELOG.test(path));
          return failOn(
            [
              !SEMANTIC_TAG.test(tag) &&
                `The latest release is tagged ${quoted(tag)}, which is no semantic version.`,
              !hasNotes && 'It has neither release notes nor a changelog.',
            ],
            `${quoted(tag)}.`,
          );
        }),
      ),
    ),
};

const repositoryAge: Rule = {
  id: 'repository-age',
  title: 'Its repository has some history',
  severity: 'weighed',
  fix: 'Come back when the project has a record.',
  check: givenProject(({ createdAt }, { now }) => {
    const days = daysSince(createdAt, now);
    return holds(days >= YOUNG_REPOSITORY_DAYS, `The repository is ${counted(days, 'day')} old.`);
  }),
};

const ownerAge: Rule = {
  id: 'owner-age',
  title: 'Its owner has some history',
  severity: 'weighed',
  fix: 'Find out who is behind the account.',
  check: ({ evidence, now }) =>
    given(evidence.repository.owner, ({ createdAt }) => {
      const days = daysSince(createdAt, now);
      return holds(days >= YOUNG_ACCOUNT_DAYS, `The owner's account is ${counted(days, 'day')} old.`);
    }),
};

const stars: Rule = {
  id: 'stars',
  title: 'Others have noticed it',
  severity: 'weighed',
  fix: 'Look for other signs that it is in use.',
  check: givenProject(({ stars: count }) =>
    holds(count >= MIN_STARS, `The repository has ${counted(count, 'star')}.`),
  ),
};

const contributors: Rule = {
  id: 'contributors',
  title: 'More than one person works on it',
  severity: 'weighed',
  fix: 'Consider what happens when its author leaves.',
  check: ({ evidence }) =>
    given(evidence.repository.contributors, ({ people }) =>
      holds(people > 1, `GitHub lists ${counted(people, 'contributor')}, bots aside.`),
    ),
};

/** The signs of a project that appeared from nowhere. */
export const MATURITY_RULES: readonly Rule[] = [releases, repositoryAge, ownerAge, stars, contributors];

export const STANDING_RULES: readonly Rule[] = [issuesAnswered, recentActivity, ...MATURITY_RULES];
