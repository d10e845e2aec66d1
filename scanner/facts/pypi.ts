import { quoted } from '../../core/text/printable.js';
import type { Ask } from './fact-source.js';
import { type Fields, fieldsOf, latestOf, listOf, tagsOf, textOf } from './fields.js';
import { junkAnswer, LookupError, unlessMissing } from './lookup-error.js';
import type { PackageIdentity } from './package-identity.js';
import type { Release } from './release.js';

const INDEX_JSON = 'application/vnd.pypi.simple.v1+json';
const INACTIVE = 'Development Status :: 7 - Inactive';
const CODE_HOST =
  /^https?:\/\/(www\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\/(?!sponsors\/)[^/]+\/./i;
const SOURCE_LABEL = /^(source|repo|code|github)/i;

export async function lookUpPypi(ask: Ask, { name, wanted, isInstalled }: PackageIdentity): Promise<Release> {
  const [latest, pinned, index] = await Promise.all([
    ask(`pypi/${name}/json`),
    wanted === 'latest'
      ? undefined
      : ask(`pypi/${name}/${encodeURIComponent(wanted)}/json`).catch(unlessMissing),
    // Many mirrors have the index only as HTML. Their packages are still scored, with the status unknown.
    ask(`simple/${name}/`, { accept: INDEX_JSON }).catch(() => undefined),
  ]);
  const release = readPypiRelease(fieldsOf(pinned ?? latest), fieldsOf(latest), fieldsOf(index));
  if (pinned !== undefined || wanted === 'latest' || isInstalled || wanted === release.version)
    return release;
  throw new LookupError(
    'missing',
    `it has no version ${quoted(wanted)}; the latest is ${quoted(release.version)}`,
  );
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
