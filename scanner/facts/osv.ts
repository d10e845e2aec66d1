import { z } from 'zod';
import {
  type Vulnerability,
  VULNERABILITY_SEVERITIES,
  type VulnerabilitySeverity,
} from '../../core/model/scan.js';
import type { Fields } from '../../core/model/unchecked.js';
import { printable, shorten } from '../../core/text/printable.js';
import { cvss3BaseScore } from './cvss.js';
import type { Ask } from './fact-source.js';
import { fieldsOf, listOf, tagsOf, textOf } from './fields.js';
import { junkAnswer, LookupError } from './lookup-error.js';
import type { PackageIdentity } from './package-identity.js';

export interface Advisories {
  readonly vulnerabilities: readonly Vulnerability[];
}

const MAX_PAGES = 10;
const MAX_SUMMARY_LENGTH = 200;
const OSV_ECOSYSTEMS = { npm: 'npm', pypi: 'PyPI' } as const;

/** Strict, because `{}` means "none known": any other object must not pass for a clean bill. */
const pageSchema = z.strictObject({
  vulns: z.array(z.looseObject({ id: z.string().min(1) })).default([]),
  next_page_token: z.string().optional(),
});

export type OsvQuery =
  | { readonly package: { readonly name: string; readonly ecosystem: string }; readonly version: string }
  | { readonly commit: string };

export function lookUpAdvisories(
  ask: Ask,
  { ecosystem, name }: PackageIdentity,
  version: string,
): Promise<Advisories> {
  return queryOsv(ask, { package: { name, ecosystem: OSV_ECOSYSTEMS[ecosystem] }, version });
}

export async function queryOsv(ask: Ask, query: OsvQuery): Promise<Advisories> {
  let records: Fields[] = [];
  let token: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const { data } = pageSchema.safeParse(await ask('v1/query', { json: { ...query, page_token: token } }));
    if (!data) throw junkAnswer('a list of vulnerabilities');
    records = records.concat(data.vulns);
    token = data.next_page_token;
    if (!token) return { vulnerabilities: distinct(records) };
  }
  throw new LookupError('outage', `its answer has more than ${MAX_PAGES} pages`);
}

/** Several databases report the same flaw, each naming the others as aliases. The worst rating stands. */
function distinct(records: readonly Fields[]): Vulnerability[] {
  const rank = (severity: VulnerabilitySeverity): number => VULNERABILITY_SEVERITIES.indexOf(severity);
  const worstFirst = records
    .filter(({ withdrawn }) => !withdrawn)
    .map((record) => ({ record, id: textOf(record.id) ?? '', severity: severityOf(record) }))
    .sort((a, b) => rank(b.severity) - rank(a.severity) || a.id.localeCompare(b.id));
  const seen = new Set<string>();
  return worstFirst.flatMap(({ record, id, severity }) => {
    const names = [id, ...tagsOf(record.aliases)];
    const isRepeat = names.some((known) => seen.has(known));
    for (const known of names) seen.add(known);
    const summary = (textOf([record.summary, record.details]) ?? '').replace(/\s+/g, ' ').trim();
    return isRepeat
      ? []
      : { id: printable(id), severity, summary: printable(shorten(summary, MAX_SUMMARY_LENGTH)) };
  });
}

function severityOf(record: Fields): VulnerabilitySeverity {
  // These records say that the package itself is malware.
  if (textOf(record.id)?.startsWith('MAL-')) return 'critical';
  const word = textOf(record.database_specific, 'severity')?.toLowerCase().replace('moderate', 'medium');
  const stated = VULNERABILITY_SEVERITIES.find((severity) => severity === word);
  if (stated) return stated;
  const score = listOf(record.severity)
    .map((rating) => cvss3BaseScore(textOf(fieldsOf(rating).score) ?? ''))
    .find((value) => value !== undefined);
  if (score === undefined) return 'unknown';
  if (score >= 7) return score >= 9 ? 'critical' : 'high';
  return score >= 4 ? 'medium' : 'low';
}
