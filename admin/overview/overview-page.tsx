import { Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { CallSummary } from '../../core/model/calls.js';
import { withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useCode } from '../app/use-code.js';
import { callsPath } from '../calls/paths.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { Segments } from '../components/segments.js';
import { Tile, Tiles } from '../components/tiles.js';
import { useSearchParam } from '../components/use-search-param.js';
import { Attention } from './attention.js';
import { LogStanding } from './log-standing.js';
import { durationOf, PERIODS, startOf, type Period } from './periods.js';
import { Ranking } from './ranking.js';

const REFRESH_MS = 15_000;

function Totals({
  totals: { calls, denied, errors, p50Ms, p95Ms },
}: Pick<CallSummary, 'totals'>): ReactElement {
  const share = (part: number): string =>
    calls === 0
      ? ''
      : `${(part / calls).toLocaleString(undefined, { style: 'percent', maximumFractionDigits: 1 })} of calls`;
  return (
    <Tiles>
      <Tile label="Calls" detail={calls > 0 && `${(calls - denied).toLocaleString()} were sent`}>
        {calls.toLocaleString()}
      </Tile>
      <Tile label="Refused" detail={share(denied)}>
        {denied.toLocaleString()}
      </Tile>
      <Tile label="Errors" detail={share(errors)}>
        {errors.toLocaleString()}
      </Tile>
      <Tile label="Median time" detail={p95Ms !== null && `95% within ${durationOf(p95Ms)}`}>
        {durationOf(p50Ms)}
      </Tile>
    </Tiles>
  );
}

function Activity({
  summary,
  period,
  since,
  children,
}: {
  summary: CallSummary;
  period: Period;
  since: string;
  children: ReactNode;
}): ReactElement {
  const { totals, tools, users } = summary;
  if (totals.calls === 0) {
    return (
      <Section title={`No calls in the last ${PERIODS[period].label}`}>
        <Typography color="textSecondary">
          Once a client uses the gateway, its calls, refusals, errors and times are charted here. The Connect
          page has the settings for each client.
        </Typography>
      </Section>
    );
  }
  return (
    <>
      <Totals totals={totals} />
      {children}
      <Columns>
        <Ranking
          title="Top tools"
          entries={tools.map(({ server, tool, ...counts }) => ({
            ...counts,
            name: <Literal>{`${server} · ${tool}`}</Literal>,
            to: callsPath({ server, tool, since }),
          }))}
        />
        <Ranking
          title="Top users"
          entries={users.map(({ user, ...counts }) => ({
            ...counts,
            name: <Literal>{user}</Literal>,
            to: callsPath({ actor: user, since }),
          }))}
        />
      </Columns>
    </>
  );
}

export function OverviewPage(): ReactElement {
  const [chosen, choose] = useSearchParam('period');
  const period = (Object.keys(PERIODS) as Period[]).find((id) => id === chosen) ?? 'day';
  const charts = useCode('charts', () => import('./charts.js'));
  const since = startOf(period);
  const { data, error, isPending } = useRead<CallSummary>(
    withQuery('calls/summary', { since, hours: PERIODS[period].hours }),
    { live: REFRESH_MS, keep: true },
  );
  return (
    <Page
      title="Overview"
      summary="What needs a person, and what has passed through the gateway."
      action={<Segments label="Period" choices={PERIODS} value={period} onChange={choose} />}
    >
      <Attention />
      <LogStanding />
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Activity summary={data} period={period} since={since}>
          {charts.data ? (
            <charts.data.Charts intervals={data.intervals} period={period} />
          ) : (
            <LoadState {...charts} onRetry={() => window.location.reload()} />
          )}
        </Activity>
      )}
    </Page>
  );
}
