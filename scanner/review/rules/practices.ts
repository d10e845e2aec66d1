import { counted } from '../../../core/text/figures.js';
import { quoted } from '../../../core/text/printable.js';
import { unchecked } from '../evidence.js';
import { fail, failOn, given, names, type Outcome, pass, type Rule } from '../rule.js';

const DEPENDENCY_BOT =
  /^(\.github\/dependabot\.ya?ml|(\.github\/)?renovate\.json5?|\.renovaterc(\.json5?)?)$/;
const OTHER_CI =
  /^(\.circleci\/|\.buildkite\/|\.gitlab-ci\.yml|\.travis\.yml|Jenkinsfile|azure-pipelines\.yml)$/;
const SCANNER =
  /codeql|trivy|snyk|semgrep|osv-scanner|grype|anchore\/scan|dependency-review|govulncheck|gosec|bandit|pip-audit|sonar(cloud|qube|source)|scorecard|\b(npm|pnpm|yarn|cargo|bun|uv) audit/i;
const FIXED_ACTION = /^\.\/|@[a-f\d]{40}$|@sha256:[a-f\d]{64}$/;
const FAILURES = ['failure', 'timed_out', 'startup_failure'];

/** Each kind of manifest, with the files that fix the versions it asks for. */
const LOCKS: readonly (readonly [manifest: RegExp, lock: RegExp])[] = [
  [
    /^package\.json$/,
    /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|deno\.lock)$/,
  ],
  [
    /^(pyproject\.toml|setup\.py|Pipfile)$/,
    /^((uv|poetry|pdm|Pipfile|pixi|requirements)\.lock|pylock\.toml)$/,
  ],
  [/^go\.mod$/, /^go\.(sum|mod)$/],
  [/^Cargo\.toml$/, /^Cargo\.lock$/],
  [/^Gemfile$/, /^Gemfile\.lock$/],
  [/^composer\.json$/, /^composer\.lock$/],
  [/\.(csproj|slnx?)$/, /^(packages\.lock\.json|Directory\.Packages\.props)$/],
];

function unreadWorkflows(count: number): Outcome {
  return unchecked(`The repository has ${counted(count, 'more workflow')} than a review reads.`);
}

const pinnedDependencies: Rule = {
  id: 'pinned-dependencies',
  title: 'Its dependencies are locked',
  severity: 'required',
  fix: 'Commit a lock file.',
  check: ({ evidence }) =>
    given(evidence.repository.layout, ({ paths }) => {
      const files = paths
        .filter((path) => !/^(docs|\.github)\//.test(path))
        .map((path) => path.split('/').at(-1) ?? '');
      const find = (pattern: RegExp): string | undefined => files.find((file) => pattern.test(file));
      const kinds = LOCKS.map(([manifest, lock]) => ({ manifest: find(manifest), lock: find(lock) })).filter(
        ({ manifest }) => manifest,
      );
      const locks = kinds.flatMap(({ lock }) => lock ?? []);
      if (locks.length > 0) return pass(`${names(locks)}.`);
      if (kinds.length === 0 || files.includes('requirements.txt'))
        return unchecked(
          'It has no lock file, and declares its dependencies in a way that a review does not read.',
        );
      return fail(`There is no lock file for ${names(kinds.flatMap(({ manifest }) => manifest ?? []))}.`);
    }),
};

const pinnedActions: Rule = {
  id: 'pinned-actions',
  title: 'Its GitHub Actions are pinned to commits',
  severity: 'required',
  fix: 'Refer to each action by its full commit hash.',
  check: ({ evidence }) =>
    given(evidence.repository.workflows, ({ workflows, unread }) => {
      if (workflows.length === 0) return undefined;
      const problems = workflows.flatMap(({ name, uses }) => {
        const loose = [...new Set(uses.filter((action) => !FIXED_ACTION.test(action)))];
        return loose.length > 0 ? `${quoted(name)} uses ${names(loose)}, by a name that can move.` : [];
      });
      return problems.length === 0 && unread > 0 ? unreadWorkflows(unread) : failOn(problems);
    }),
};

const dependencyAutomation: Rule = {
  id: 'dependency-automation',
  title: 'A bot updates its dependencies',
  severity: 'expected',
  fix: 'Set up Dependabot or Renovate.',
  check: ({ evidence }) =>
    given(evidence.repository.layout, ({ paths }) => {
      const file = paths.find((path) => DEPENDENCY_BOT.test(path));
      return file
        ? pass(`${quoted(file)}.`)
        : fail('The repository has no Dependabot or Renovate configuration.');
    }),
};

const securityPolicy: Rule = {
  id: 'security-policy',
  title: 'It has a security policy',
  severity: 'expected',
  fix: 'Add a SECURITY.md that says how to report a flaw.',
  check: ({ evidence }) =>
    given(evidence.repository.layout, ({ securityPolicy: place }) =>
      place ? pass(`In ${quoted(place)}.`) : fail('The repository has no SECURITY.md.'),
    ),
};

const securityScanning: Rule = {
  id: 'security-scanning',
  title: 'Its CI scans for vulnerabilities',
  severity: 'expected',
  fix: 'Run a scanner such as CodeQL, Trivy or OSV-Scanner in CI.',
  check: ({ evidence: { repository } }) =>
    given(repository.workflows, ({ workflows, unread }) => {
      const scanning = workflows.find(({ uses, commands }) => SCANNER.test([...uses, commands].join('\n')));
      if (scanning) return pass(`In ${quoted(scanning.name)}.`);
      return given(repository.runs, ({ runs }) => {
        // GitHub's default set-up of CodeQL has runs, but no file.
        if (runs.some(({ name, event }) => event === 'dynamic' && /codeql|^push on /i.test(name)))
          return pass('CodeQL.');
        return unread > 0 ? unreadWorkflows(unread) : fail('No workflow runs a security scanner.');
      });
    }),
};

const ci: Rule = {
  id: 'ci',
  title: 'Its CI runs and passes',
  severity: 'expected',
  fix: 'Test each push to the default branch, and keep it green.',
  check: ({ evidence: { repository } }) =>
    given(repository.workflows, ({ workflows }) => {
      if (workflows.length === 0)
        return given(repository.layout, ({ paths }) =>
          paths.some((path) => OTHER_CI.test(path))
            ? unchecked('Its CI runs outside GitHub.')
            : fail('The repository has no CI workflow.'),
        );
      return given(repository.runs, ({ runs }) => {
        const own = runs.filter(({ event }) => event !== 'dynamic');
        if (own.length === 0) return fail('No workflow has run on the default branch.');
        const failed = own.filter(({ conclusion }) => FAILURES.includes(conclusion));
        return failOn(failed.map(({ name }) => `The latest run of ${quoted(name)} failed.`));
      });
    }),
};

export const PRACTICE_RULES: readonly Rule[] = [
  pinnedDependencies,
  pinnedActions,
  dependencyAutomation,
  securityPolicy,
  securityScanning,
  ci,
];
