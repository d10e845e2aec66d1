import type { StartTestSettings } from '../../core/model/scan.js';
import type { Source } from '../../core/model/server.js';
import { compileGlobs } from '../../core/text/glob.js';

const DAY_MS = 86_400_000;

export interface CatalogEntry {
  readonly source: Source;
  /** When its last start test was, in ISO 8601. */
  readonly testedAt: string | null;
}

/** What the exclusion list is matched against: a host with each domain above it, or a package's name. */
function namesOf({ kind, reference }: Source): string[] {
  if (kind === 'pypi') return [reference.replace(/[[=@].*/, '')];
  if (kind !== 'url') return [reference.replace(/(?<!^)@.*/, '')];
  const labels = URL.canParse(reference) ? new URL(reference).hostname.replace(/\.+$/, '').split('.') : [];
  return labels.map((_, index) => labels.slice(index).join('.'));
}

/** Why a catalog entry may not be tested, if it may not. */
export function catalogRefusal(source: Source, { catalog, exclude }: StartTestSettings): string | undefined {
  if (!catalog) return 'Catalog entries are not tested until scanner.startTest.catalog is turned on.';
  const spelt = (name: string): string =>
    source.kind === 'pypi' ? name.toLowerCase().replace(/[-_.]+/g, '-') : name.toLowerCase();
  const isExcluded = namesOf(source)
    .map(spelt)
    .some(compileGlobs(exclude.map(spelt)));
  return isExcluded ? 'It is on the exclusion list, scanner.startTest.exclude.' : undefined;
}

/** The entries for one run: those never tested, then those tested longest ago, up to each cap. */
export function planCatalogRun<Entry extends CatalogEntry>(
  entries: readonly Entry[],
  settings: StartTestSettings,
  now: Date,
): Entry[] {
  const timeOf = ({ testedAt }: Entry): number => (testedAt === null ? 0 : Date.parse(testedAt));
  const due = entries
    .filter(
      (entry) => entry.testedAt === null || now.getTime() - timeOf(entry) >= settings.recheckDays * DAY_MS,
    )
    .filter(({ source }) => catalogRefusal(source, settings) === undefined)
    .sort((a, b) => timeOf(a) - timeOf(b));
  return [
    ...due
      .filter(({ source }) => source.kind === 'npm' || source.kind === 'pypi')
      .slice(0, settings.packagesPerRun),
    ...due.filter(({ source }) => source.kind === 'url').slice(0, settings.hostedPerRun),
  ];
}
