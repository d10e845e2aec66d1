import type { Ask } from './fact-source.js';
import { junkAnswer } from './lookup-error.js';
import { readPackument } from './npm-packument.js';
import type { PackageIdentity } from './package-identity.js';
import { noSuchVersion, type Release } from './release.js';

export async function lookUpNpm(ask: Ask, { name, wanted, isInstalled }: PackageIdentity): Promise<Release> {
  const document = await ask(name.replace('/', '%2F'));
  const release = readPackument(document, wanted);
  if (release) return release;
  const latest = readPackument(document, 'latest');
  if (!latest) throw junkAnswer('a package with a latest version');
  if (isInstalled) return latest;
  throw noSuchVersion(wanted, latest);
}
