import type { Fields } from '../../core/model/unchecked.js';
import type { Ask } from './fact-source.js';
import { fieldsOf, latestOf, listOf, tagsOf, textOf } from './fields.js';
import { junkAnswer, LookupError, unlessMissing } from './lookup-error.js';
import type { PackageIdentity } from './package-identity.js';
import { noSuchVersion, type Release } from './release.js';

const INDEX_FORMS = 'application/vnd.pypi.simple.v1+json, text/html;q=0.1';
const LINK_TO_FILE = /\.(whl|tar\.gz)[#"']/;
const INACTIVE = 'Development Status :: 7 - Inactive';
const CODE_HOST =
  /^https?:\/\/(www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\/(?!sponsors\/)[^/]+\/./i;
const SOURCE_LABEL = /^(source|repo|code|github)/i;

export async function lookUpPypi(ask: Ask, { name, wanted, isInstalled }: PackageIdentity): Promise<Release> {
  const entry = (path: string): Promise<unknown> => ask(`pypi/${path}/json`).catch(unlessMissing);
  const [latest, pinned, index] = await Promise.all([
    entry(name),
    wanted === 'latest' ? undefined : entry(`${name}/${encodeURIComponent(wanted)}`),
    // Only the project's status is lost where this fails.
    ask(`simple/${name}/`, { accept: INDEX_FORMS, orText: true }).catch(() => undefined),
  ]);
  if (latest === undefined) return readIndexAlone(index, wanted);
  const release = readPypiRelease(fieldsOf(pinned ?? latest), fieldsOf(latest), fieldsOf(index));
  if (pinned !== undefined || isInstalled || ['latest', release.version].includes(wanted)) return release;
  throw noSuchVersion(wanted, release);
}

/** A private index often has no JSON API. It can vouch that the package exists, and for little else. */
function readIndexAlone(index: unknown, wanted: string): Release {
  const { files, versions } = fieldsOf(index);
  const listsFiles = typeof index === 'string' ? LINK_TO_FILE.test(index) : listOf(files).length > 0;
  if (!listsFiles) throw new LookupError('missing', 'it has no such entry (HTTP 404)');
  return {
    version: wanted === 'latest' ? (textOf(listOf(versions).at(-1)) ?? wanted) : wanted,
    releasedAt: latestOf(listOf(files).map((file) => fieldsOf(file)['upload-time'])),
    deprecation: deprecationOf({}, [], fieldsOf(index)) ?? undefined,
    runnable: true,
  };
}

export function readPypiRelease(document: Fields, latest: Fields, index: Fields): Release {
  const info = fieldsOf(document.info);
  const version = textOf(info.version);
  if (version === null) throw junkAnswer('a package with a version');
  const files = listOf(document.urls).map(fieldsOf);
  const classifiers = tagsOf(info.classifiers);
  // A wheel is only unpacked. Without one, an install builds the source, which runs code that no metadata shows.
  const isBuilt = files.length > 0 && !files.some(({ packagetype }) => packagetype === 'bdist_wheel');
  const { organization, roles } = fieldsOf(document.ownership);
  const people = [info.author, info.author_email, info.maintainer, info.maintainer_email, organization];
  // PEP 740: the index links each file to its provenance.
  const attested = new Set(
    listOf(index.files)
      .map(fieldsOf)
      .flatMap((file) => (file.provenance ? [file.filename] : [])),
  );
  const licenseClassifier = classifiers.find((text) => text.startsWith('License ::'));

  return {
    version,
    releasedAt: latestOf(
      [...files, ...listOf(latest.urls)].map((file) => fieldsOf(file).upload_time_iso_8601),
    ),
    deprecation: deprecationOf(info, classifiers, index),
    hasInstallScripts: isBuilt,
    installScripts: isBuilt ? undefined : {},
    repository: repositoryOf(info),
    license: declared([info.license_expression, info.license, licenseClassifier, textOf(info.license_files)]),
    runnable: files.length > 0,
    publisher: declared([...people, textOf(roles, 'user')]),
    hasDescription: declared([info.summary]) !== null,
    hasReadme: declared([info.description]) !== null,
    hasProvenance: files.length > 0 && files.every(({ filename }) => attested.has(filename)),
    dependencies: tagsOf(info.requires_dist)
      .filter((requirement) => !/\bextra *==/.test(requirement))
      .flatMap((requirement) => /^[\w.-]+/.exec(requirement.toLowerCase())?.[0] ?? []),
    keywords: tagsOf(info.keywords),
  };
}

/** Older build tools write "UNKNOWN" into every field that was left empty. */
function declared(values: readonly unknown[]): string | null {
  return textOf(values.filter((value) => value !== 'UNKNOWN'));
}

function deprecationOf(
  info: Fields,
  classifiers: readonly string[],
  index: Fields,
): string | null | undefined {
  if (info.yanked === true) return `yanked: ${textOf(info.yanked_reason) ?? 'no reason given'}`;
  const status = textOf(index['project-status'], 'status');
  if (status !== null && status !== 'active') return `the project is ${status}`;
  if (classifiers.includes(INACTIVE)) return INACTIVE;
  return status !== null || Array.isArray(index.files) ? null : undefined;
}

function repositoryOf(info: Fields): string | null {
  const links = Object.entries(fieldsOf(info.project_urls));
  const labelled = links.filter(([label]) => SOURCE_LABEL.test(label)).map(([, url]) => url);
  const hosted = [...links.map(([, url]) => url), info.home_page].filter((url) =>
    CODE_HOST.test(textOf(url) ?? ''),
  );
  return declared([...labelled, ...hosted]);
}
