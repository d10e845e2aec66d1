import { Box, useTheme } from '@mui/material';
import { BarChart } from '@mui/x-charts/BarChart';
import { LineChart } from '@mui/x-charts/LineChart';
import type { ReactElement } from 'react';
import type { CallSummary } from '../../core/model/calls.js';
import { Columns, Section } from '../components/section.js';
import { durationOf, type Period } from './periods.js';

const TICKS: Record<Period, Intl.DateTimeFormatOptions> = {
  day: { hour: 'numeric', minute: '2-digit' },
  week: { weekday: 'short' },
  month: { day: 'numeric', month: 'short' },
};
/** Every so many intervals have a label. */
const TICK_STEP: Record<Period, number> = { day: 6, week: 4, month: 7 };
const COMPACT = new Intl.NumberFormat(undefined, { notation: 'compact' });

export function Charts({
  intervals,
  period,
}: Pick<CallSummary, 'intervals'> & { period: Period }): ReactElement {
  const { palette } = useTheme();
  const timeAxis = {
    data: intervals.map(({ time }) => time),
    disableTicks: true,
    disableLine: true,
    tickLabelInterval: (_time: string, index: number) =>
      index % TICK_STEP[period] === (period === 'week' ? 1 : 2),
    valueFormatter: (time: string, { location }: { location: string }) =>
      new Date(time).toLocaleString(
        undefined,
        location === 'tick'
          ? TICKS[period]
          : { dateStyle: 'medium', timeStyle: period === 'month' ? undefined : 'short' },
      ),
  };
  const valueAxis = { disableTicks: true, disableLine: true, tickNumber: 4, min: 0 };
  const shared = {
    height: 210,
    skipAnimation: true,
    grid: { horizontal: true },
    margin: { left: 0, right: 4, top: 8, bottom: 0 },
  };
  const calls = [
    {
      label: 'Answered',
      color: palette.primary.main,
      data: intervals.map(({ calls, denied, errors }) => calls - denied - errors),
    },
    {
      label: 'Refused',
      color: palette.mode === 'dark' ? palette.warning.main : '#d99a2b',
      data: intervals.map(({ denied }) => denied),
    },
    { label: 'Errors', color: palette.error.main, data: intervals.map(({ errors }) => errors) },
  ];
  const times = [
    { label: 'Median', color: palette.primary.main, data: intervals.map(({ p50Ms }) => p50Ms) },
    { label: '95th percentile', color: palette.info.main, data: intervals.map(({ p95Ms }) => p95Ms) },
  ];
  // A point with no neighbour would draw no line.
  const isAlone = ({ index }: { index: number }): boolean =>
    [index - 1, index + 1].every((at) => (intervals[at]?.p50Ms ?? null) === null);
  return (
    <Box sx={{ '& .MuiChartsGrid-line': { stroke: palette.divider } }}>
      <Columns>
        <Section title="Calls, refusals and errors">
          <BarChart
            {...shared}
            xAxis={[{ ...timeAxis, scaleType: 'band', categoryGapRatio: 0.3 }]}
            yAxis={[
              {
                ...valueAxis,
                tickMinStep: 1,
                width: 40,
                valueFormatter: (count: number) => COMPACT.format(count),
              },
            ]}
            series={calls.map((series) => ({ ...series, stack: 'calls' }))}
          />
        </Section>
        <Section title="Latency">
          <LineChart
            {...shared}
            xAxis={[{ ...timeAxis, scaleType: 'band' }]}
            yAxis={[{ ...valueAxis, width: 60, valueFormatter: durationOf }]}
            series={times.map((series) => ({
              ...series,
              showMark: isAlone,
              curve: 'monotoneX',
              valueFormatter: durationOf,
            }))}
          />
        </Section>
      </Columns>
    </Box>
  );
}
