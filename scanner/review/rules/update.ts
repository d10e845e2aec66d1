import { isDeepStrictEqual } from 'node:util';
import parseSemver from 'semver/functions/parse.js';
import { imageOf } from '../../../core/server-json/image.js';
import type { Package } from '../../../core/model/server-json.js';
import { quoted } from '../../../core/text/printable.js';
import { fieldsOf } from '../../facts/fields.js';
import { newIdentity, transportsOf, versionChanges } from '../changes.js';
import {
  advertisedTools,
  blockOf,
  isTagOf,
  packageName,
  packageVersion,
  permissionsOf,
  releasedVersion,
  type Setting,
  settingName,
  settingsOf,
} from '../declared.js';
import type { Entry } from '../entry.js';
import { type PackageEvidence, releaseOf, unchecked, whyNoRelease } from '../evidence.js';
import {
  allOf,
  type Case,
  fail,
  failOn,
  given,
  names,
  type Outcome,
  pass,
  type Rule,
  without,
} from '../rule.js';
import { CHANGELOG } from './standing.js';

function comparing(judge: (older: Entry, entry: Entry, subject: Case) => Outcome | undefined): Rule['check'] {
  return (subject) => subject.older && judge(subject.older, subject.entry, subject);
}

const sameServer: Rule = {
  id: 'update-same-server',
  title: 'It is still the same server',
  severity: 'expected',
  fix: 'Confirm the move with the earlier maintainer.',
  check: comparing((older, entry) =>
    failOn(newIdentity(older, entry).map((part) => `It now has ${part}, so it was reviewed in full.`)),
  ),
};

function contentOf(pkg: Package): string | undefined {
  return pkg.registryType === 'oci' ? imageOf(pkg).digest : pkg.fileSha256;
}

/** The same version with other bytes. */
function isSwapped(pkg: Package, { server }: Entry): boolean {
  const same = server.packages.filter(
    (other) =>
      packageName(other) === packageName(pkg) &&
      packageVersion(other) === packageVersion(pkg) &&
      contentOf(other),
  );
  const isVersioned = parseSemver(packageVersion(pkg)) !== null;
  return isVersioned && same.length > 0 && same.every((other) => contentOf(other) !== contentOf(pkg));
}

const movesForward: Rule = {
  id: 'update-moves-forward',
  title: 'Its version moves forward',
  severity: 'required',
  fix: 'Publish new content under a higher version.',
  check: comparing((older, entry) =>
    failOn([
      ...versionChanges(older, entry).map(({ of, from, to }) => {
        const [before, after] = [parseSemver(from), parseSemver(to)];
        const isBack = before !== null && after !== null && after.compare(before) < 0;
        return isBack && `${of} goes back from ${quoted(from)} to ${quoted(to)}.`;
      }),
      ...entry.server.packages.map(
        (pkg) =>
          isSwapped(pkg, older) && `${quoted(packageName(pkg))} has another digest under the same version.`,
      ),
    ]),
  ),
};

const changelog: Rule = {
  id: 'update-changelog',
  title: 'The new release says what changed',
  severity: 'weighed',
  fix: 'Publish release notes, or keep a changelog.',
  check: comparing((older, entry, { evidence: { repository } }) => {
    const version = releasedVersion(entry.server);
    if (version === releasedVersion(older.server)) return undefined;
    return given(repository.releases, ({ releases }) => {
      const notes = releases.find(({ tag }) => isTagOf(tag, version))?.notes;
      if (notes) return pass(`Its notes say ${quoted(notes)}.`);
      return given(repository.layout, ({ paths }) => {
        const file = paths.find((path) => CHANGELOG.test(path));
        return file
          ? pass(`See ${quoted(file)}.`)
          : fail(`There are no release notes for ${quoted(version)}.`);
      });
    });
  }),
};

const tools: Rule = {
  id: 'update-tools',
  title: 'Its tools are the same',
  severity: 'weighed',
  fix: 'Look at what new tools can do, and tell those who use the removed ones.',
  check: comparing((older, entry) => {
    const [before, after] = [advertisedTools(older), advertisedTools(entry)];
    if (before.length + after.length === 0) return undefined;
    const [added, removed] = [without(after, before), without(before, after)];
    return failOn([
      added.length > 0 && `It adds ${names(added)}.`,
      removed.length > 0 && `It removes ${names(removed)}.`,
    ]);
  }),
};

function settingNames(entry: Entry, isWanted: (setting: Setting) => unknown): string[] {
  return settingsOf(entry)
    .filter((setting) => setting.name && isWanted(setting))
    .map(settingName);
}

function mustBeGiven({ isRequired, value, default: fallback }: Setting): boolean {
  return isRequired === true && value === undefined && fallback === undefined;
}

function loginOf(entry: Entry): object {
  const { scopes: _scopes, ...login } = fieldsOf(blockOf(entry).oauth_config);
  return login;
}

const compatible: Rule = {
  id: 'update-compatible',
  title: 'Existing set-ups keep working',
  severity: 'expected',
  fix: 'Keep the old way working, or tell users what to change.',
  check: comparing((older, entry) =>
    failOn([
      ...without(transportsOf(older), transportsOf(entry)).map(
        (gone) => `It no longer offers ${quoted(gone)}.`,
      ),
      ...without(settingNames(entry, mustBeGiven), settingNames(older, mustBeGiven)).map(
        (name) => `It now requires the ${name}.`,
      ),
      ...without(settingNames(older, Boolean), settingNames(entry, Boolean)).map(
        (name) => `It no longer has the ${name}.`,
      ),
      !isDeepStrictEqual(loginOf(older), loginOf(entry)) && 'Its "oauth_config" has changed.',
    ]),
  ),
};

const permissions: Rule = {
  id: 'update-permissions',
  title: 'It asks for nothing more',
  severity: 'expected',
  fix: 'Find out why the new version needs it.',
  check: comparing((older, entry) => {
    const [before, after] = [permissionsOf(older), permissionsOf(entry)];
    const secretsOf = (of: Entry): string[] => settingNames(of, ({ isSecret }) => isSecret);
    return failOn([
      ...(['hosts', 'ports', 'paths', 'scopes'] as const).map((kind) => {
        const added = without(after[kind], before[kind]);
        return added.length > 0 && `It asks for more ${kind}: ${names(added)}.`;
      }),
      after.isNetworkOpen && !before.isNetworkOpen && 'It now asks for an open network.',
      after.isPrivileged && !before.isPrivileged && 'It now asks for a privileged container.',
      blockOf(older).permissions !== undefined &&
        blockOf(entry).permissions === undefined &&
        'It no longer limits its permissions.',
      ...without(secretsOf(entry), settingNames(older, Boolean)).map(
        (name) => `It asks for a new secret, the ${name}.`,
      ),
    ]);
  }),
};

function judgeDependencies(found: PackageEvidence): Outcome | undefined {
  const earlier = { release: found.olderRelease };
  const [before, after] = [releaseOf(earlier), releaseOf(found)];
  if (!before || !after) return whyNoRelease(found) ?? whyNoRelease(earlier);
  if (!before.dependencies || !after.dependencies)
    return unchecked('The registry does not list its dependencies.');
  const [name, added] = [
    quoted(packageName(found.package)),
    without(after.dependencies, before.dependencies),
  ];
  return failOn([
    added.length > 0 && `${name} now depends on ${names(added)}.`,
    after.hasInstallScripts &&
      !before.hasInstallScripts &&
      `${name} now runs its own code when it is installed.`,
  ]);
}

const dependencies: Rule = {
  id: 'update-dependencies',
  title: 'It installs nothing more',
  severity: 'weighed',
  fix: 'Look at what is new before you update.',
  check: comparing((_older, _entry, { evidence }) => allOf(evidence.packages.map(judgeDependencies))),
};

export const UPDATE_RULES: readonly Rule[] = [
  sameServer,
  movesForward,
  changelog,
  tools,
  compatible,
  permissions,
  dependencies,
];
