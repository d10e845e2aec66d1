import { quoted } from '../../core/text/printable.js';
import type { Ask } from './fact-source.js';
import { junkAnswer, LookupError } from './lookup-error.js';
import { readPackument } from './npm-packument.js';
import type { PackageIdentity } from './package-identity.js';
import type { Release } from './release.js';

export async function lookUpNpm(ask: Ask, { name, wanted, isInstalled }: PackageIdentity): Promise<Release> {
  const document = await ask(name.replace('/', '%2F'));
  const release = readPackument(document, wanted);
  if (release) return release;
  const latest = readPackument(document, 'latest');
  if (!latest) throw junkAnswer('a package with a latest version');
  if (isInstalled) return latest;
  throw new LookupError(
    'missing',
    `it has no version ${quoted(wanted)}; the latest is ${quoted(latest.version)}`,
  );
}
