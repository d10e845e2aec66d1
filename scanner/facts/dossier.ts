import type { FactStatus } from '../../core/model/scan.js';
import type { Downloads } from './downloads.js';
import type { Repository } from './github.js';
import type { LookupFault } from './lookup-error.js';
import type { Advisories } from './osv.js';
import type { PackageIdentity } from './package-identity.js';
import type { Release } from './release.js';

/** What one source has told us, now or earlier. `facts` is absent where it never has. */
export interface Finding<Facts> extends FactStatus {
  readonly facts?: Facts;
  /** Set where the source was asked this time, and gave nothing. */
  readonly fault?: LookupFault;
}

/** Everything that was found out about one package, as plain JSON. */
export interface Dossier {
  readonly package: PackageIdentity;
  readonly release: Finding<Release>;
  readonly downloads: Finding<Downloads>;
  readonly repository: Finding<Repository>;
  readonly advisories: Finding<Advisories>;
}

export function findingsOf({ release, downloads, repository, advisories }: Dossier): Finding<object>[] {
  return [release, downloads, repository, advisories];
}

export function versionOf({ package: pkg, release }: Dossier): string | null {
  return pkg.isInstalled ? pkg.wanted : (release.facts?.version ?? null);
}
