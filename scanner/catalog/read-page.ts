import type { ImportReport } from '../../core/model/catalog.js';
import type { ArtifactPage, SourceFormat } from '../../core/model/crawl.js';
import { InputError } from '../../core/model/errors.js';
import { webUrl } from '../../core/model/urls.js';
import { readServerJson } from '../../core/server-json/read.js';
import { printable, shorten } from '../../core/text/printable.js';
import { fieldsOf } from '../facts/fields.js';
import { keyOfRow } from '../sources/crawl.js';
import type { ReadRow } from './claim.js';
import { readDockerRow } from './docker-row.js';
import { readRegistryRow } from './registry-row.js';

/** Each well above what the schema allows, and within what PostgreSQL can index. */
const MAX_NAME_LENGTH = 300;
const MAX_ROW_LENGTH = 256 * 1024;

const ROW_READERS: Readonly<Record<SourceFormat, (row: unknown, source: string) => ReadRow>> = {
  registry: readRegistryRow,
  docker: readDockerRow,
  sitemap: readPointer,
};

/** A row that makes no sense is reported, and costs no other. `before` counts the rows on earlier pages. */
export function readPage(
  { source, format, rows }: ArtifactPage,
  before: number,
  isExcluded: (name: string) => boolean,
): { rows: ReadRow[]; problems: ImportReport['problems'] } {
  const read: ReadRow[] = [];
  const problems = [];
  for (const [index, row] of rows.entries()) {
    try {
      const next = withinLimits(ROW_READERS[format](row, source));
      if (isExcluded(next.claim.server.name))
        throw new InputError('It is on the exclusion list, scanner.crawler.exclude.');
      read.push(next);
    } catch (error) {
      if (!(error instanceof InputError || error instanceof RangeError)) throw error;
      const label = `row ${before + index + 1} ${keyOfRow(format, row) ?? ''}`.trim();
      const reason = error instanceof InputError ? error.message : 'It is nested too deeply.';
      problems.push({ source, row: printable(shorten(label, 200)), reason });
    }
  }
  return { rows: read, problems };
}

function withinLimits(row: ReadRow): ReadRow {
  const { name, version } = row.claim.server;
  if (Math.max(name.length, version.length) > MAX_NAME_LENGTH)
    throw new InputError(`Its name or version is longer than ${MAX_NAME_LENGTH} characters.`);
  if (JSON.stringify(row.claim).length > MAX_ROW_LENGTH)
    throw new InputError(`It is larger than ${MAX_ROW_LENGTH / 1024} KiB.`);
  return row;
}

/** A slug that looks like `owner/name` proves nothing about any repository, so none is recorded. */
function readPointer(row: unknown): ReadRow {
  const { name, url } = fieldsOf(row);
  if (!webUrl.safeParse(url).success) throw new InputError('It has no http or https URL.');
  const { server } = readServerJson({ name, websiteUrl: url });
  const claim = { server, kind: 'pointer', isRepositoryVouched: false, tools: [], tags: [] } as const;
  return { claim, status: 'active', isLatest: true, publishedAt: null };
}
