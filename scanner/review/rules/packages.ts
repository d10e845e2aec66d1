import { bareUrl } from '../../../core/server-json/bare-url.js';
import { counted } from '../../../core/text/figures.js';
import { quoted } from '../../../core/text/printable.js';
import type { Release } from '../../facts/release.js';
import { packageName, repositoryKey } from '../declared.js';
import { factsOf, type PackageEvidence, unchecked } from '../evidence.js';
import { allOf, type Case, fail, failOn, given, type Outcome, pass, reject, type Rule } from '../rule.js';

/** Judges each package that npm or PyPI lists. */
function eachRelease(
  judge: (release: Release, name: string, subject: Case) => Outcome | undefined,
): Rule['check'] {
  return (subject) =>
    allOf(
      subject.evidence.packages.map(
        ({ package: pkg, release }) =>
          release &&
          given(release, (facts) =>
            'version' in facts ? judge(facts, quoted(packageName(pkg)), subject) : undefined,
          ),
      ),
    );
}

const packagePublished: Rule = {
  id: 'package-published',
  title: 'Its packages are published',
  severity: 'required',
  fix: 'Publish that version, or name one that exists.',
  check: ({ evidence }) =>
    allOf(
      evidence.packages.map(
        ({ package: pkg, release }) =>
          release &&
          given(release, (facts) =>
            failOn(['missing' in facts && `${quoted(packageName(pkg))}: ${facts.missing}`]),
          ),
      ),
    ),
};

const packageNotDeprecated: Rule = {
  id: 'package-not-deprecated',
  title: 'Its packages are not deprecated',
  severity: 'expected',
  fix: 'Move to the version or package that replaces it.',
  check: eachRelease(({ deprecation }, name) => {
    if (deprecation === undefined) return unchecked('The registry does not pass on deprecation notices.');
    return deprecation === null ? pass() : fail(`${name} is deprecated: ${quoted(deprecation)}.`);
  }),
};

const packageSource: Rule = {
  id: 'package-source',
  title: 'Its packages come from the repository that it names',
  severity: 'required',
  fix: 'Name the same repository in the file and in the package.',
  check: eachRelease(({ repository }, name, { entry, evidence }) => {
    const named = entry.server.repository?.url;
    if (named === undefined) return undefined;
    if (!repository) return unchecked(`${name} names no repository, so nothing ties it to this one.`);
    const accepted = [named, factsOf(evidence.source)?.project?.path ?? named].map(repositoryKey);
    if (accepted.includes(repositoryKey(repository))) return pass();
    return fail(
      `${name} names ${quoted(bareUrl(repository))}, and the file names ${quoted(bareUrl(named))}.`,
    );
  }),
};

function judgeAdvisories({ advisories }: PackageEvidence): Outcome | undefined {
  return given(advisories, ({ vulnerabilities, of }) => {
    const malware = vulnerabilities.find(({ id }) => id.startsWith('MAL-'));
    if (malware) return reject(`${of} is reported as malware in ${quoted(malware.id)}.`);
    const grave = vulnerabilities.filter(({ severity }) => severity === 'critical' || severity === 'high');
    const unrated = vulnerabilities.find(({ severity }) => severity === 'unknown');
    if (grave.length === 0 && unrated)
      return unchecked(`${of} has ${quoted(unrated.id)}, which has no rating.`);
    return failOn(
      grave.map(
        ({ id, severity, summary }) =>
          `${of} has the ${severity} vulnerability ${quoted(id)}: ${quoted(summary)}.`,
      ),
      vulnerabilities.length > 0
        ? `${of} has ${counted(vulnerabilities.length, 'lesser flaw')}.`
        : `${of} has none.`,
    );
  });
}

const vulnerabilities: Rule = {
  id: 'vulnerabilities',
  title: 'No critical or high vulnerability is known',
  severity: 'required',
  fix: 'Move to a version in which it is fixed.',
  check: ({ evidence }) => allOf(evidence.packages.map(judgeAdvisories)),
};

export const PACKAGE_RULES: readonly Rule[] = [
  packagePublished,
  packageNotDeprecated,
  packageSource,
  vulnerabilities,
];
