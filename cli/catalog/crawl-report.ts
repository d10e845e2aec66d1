import type { CrawlReport, SourceReport } from '../../core/model/crawl.js';
import { formatTable } from '../output.js';

const BOUNDS: Readonly<Record<NonNullable<SourceReport['bound']>, string>> = {
  records: 'the bound on records for each source',
  'run-records': "the run's bound on records",
  requests: "the run's bound on requests",
  bytes: "the run's bound on bytes",
  time: "the run's bound on time",
};

export function formatCrawl({ sources }: CrawlReport): string {
  return formatTable<SourceReport>(
    {
      SOURCE: ({ key }) => key,
      RECORDS: ({ records }) => records,
      OUTCOME: ({ complete, bound }) => (complete ? 'complete' : bound ? 'stopped at a bound' : 'failed'),
    },
    sources,
  );
}

/** A sentence for each source that was not read to its end. */
export function shortfallsOf({ sources }: CrawlReport): string[] {
  return sources.flatMap(({ key, bound, problem }) =>
    bound
      ? `${key}: stopped at ${BOUNDS[bound]}. The next run continues from there.`
      : problem
        ? `${key}: ${problem}`
        : [],
  );
}
