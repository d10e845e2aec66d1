import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { type Fields, isFields } from '../../core/model/unchecked.js';
import { fieldsOf, latestOf, tagsOf, textOf } from './fields.js';
import type { Release } from './release.js';

const INSTALL_HOOKS = ['preinstall', 'install', 'postinstall'];
/** What npm stores for a package that has none. */
const NO_README = 'ERROR: No README data found!';

function deprecationOf(manifest: Fields, packument: Fields): string | null | undefined {
  const notice = manifest.deprecated === true ? 'no reason given' : textOf(manifest.deprecated);
  if (notice !== null) return notice;
  // npm always sends `time.modified`. Mirrors that leave it out are known to leave out the notices too.
  const carriesNotices =
    fieldsOf(packument.time).modified !== undefined ||
    Object.values(fieldsOf(packument.versions)).some((other) => fieldsOf(other).deprecated !== undefined);
  return carriesNotices ? null : undefined;
}

function installScriptsOf(manifest: Fields): Record<string, string> | undefined {
  if (manifest.scripts === undefined && manifest.hasInstallScript === true) return undefined;
  const scripts = fieldsOf(manifest.scripts);
  return Object.fromEntries(
    INSTALL_HOOKS.flatMap((hook) => (typeof scripts[hook] === 'string' ? [[hook, scripts[hook]]] : [])),
  );
}

/** The version that npm would install for a version, a tag or a range. */
function resolve(packument: Fields, wanted: string): string | null {
  const versions = fieldsOf(packument.versions);
  const tags = fieldsOf(packument['dist-tags']);
  const exists = (version: string | null): boolean =>
    version !== null && Object.hasOwn(versions, version) && isFields(versions[version]);
  const candidates = (): (string | null)[] => [
    textOf(tags[wanted]),
    maxSatisfying([textOf(tags.latest) ?? ''], wanted),
    maxSatisfying(Object.keys(versions), wanted),
  ];
  return exists(wanted) ? wanted : (candidates().find(exists) ?? null);
}

/** Reads one version out of a registry's document for a package. Null where it lists no such version. */
export function readPackument(document: unknown, wanted: string): Release | null {
  const packument = fieldsOf(document);
  const version = resolve(packument, wanted);
  if (version === null) return null;

  const manifest = fieldsOf(fieldsOf(packument.versions)[version]);
  const declared = (key: string, ...parts: string[]): string | null =>
    textOf(manifest[key], ...parts) ?? textOf(packument[key], ...parts);
  const times = fieldsOf(packument.time);
  const installScripts = installScriptsOf(manifest);
  const programs = [
    manifest.bin,
    ...Object.values(fieldsOf(manifest.bin)),
    fieldsOf(manifest.directories).bin,
  ];

  return {
    version,
    // Not `time.modified`, which moves without any release, for example when an owner changes.
    releasedAt: latestOf([times[version], times[resolve(packument, 'latest') ?? version]]),
    deprecation: deprecationOf(manifest, packument),
    hasInstallScripts: manifest.hasInstallScript === true || Object.keys(installScripts ?? {}).length > 0,
    installScripts,
    repository: declared('repository', 'url'),
    license: declared('license', 'type', 'name', 'url') ?? declared('licenses', 'type', 'name', 'url'),
    runnable: textOf(programs) !== null,
    publisher: declared('author', 'name', 'email') ?? declared('maintainers', 'name', 'email'),
    hasDescription: declared('description') !== null,
    hasReadme: (declared('readme') ?? NO_README) !== NO_README,
    hasProvenance: isFields(fieldsOf(fieldsOf(manifest.dist).attestations).provenance),
    dependencies: tagsOf(
      [manifest.dependencies, manifest.optionalDependencies].flatMap((ranges) =>
        Object.keys(fieldsOf(ranges)),
      ),
    ),
    keywords: tagsOf(manifest.keywords ?? packument.keywords),
  };
}
