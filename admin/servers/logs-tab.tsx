import { Box, Typography } from '@mui/material';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { LogLine, ServerStatus } from '../../core/model/api.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { request } from '../api/request.js';
import { MONOSPACE } from '../app/theme.js';
import { CopyButton } from '../components/copy-button.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { Section } from '../components/section.js';
import { Time } from '../components/time.js';

const FOLLOW_MS = 1000;
/** As many as the gateway keeps. */
const MAX_LINES = 1000;

/** The last known line is asked for again. If it is gone, the numbers have started over, and so does the log. */
async function follow(name: string, known: readonly LogLine[]): Promise<readonly LogLine[]> {
  const last = known.at(-1);
  const lines = await request<LogLine[]>('GET', `servers/${name}/logs?after=${last ? last.number - 1 : 0}`);
  if (!last) return lines;
  return lines[0]?.time === last.time ? [...known, ...lines.slice(1)].slice(-MAX_LINES) : follow(name, []);
}

export function LogsTab({ server: { id, name, source } }: { server: ServerStatus }): ReactElement {
  const client = useQueryClient();
  const {
    data: lines,
    error,
    isPending,
  } = useQuery({
    ...QUERY_OPTIONS,
    queryKey: ['logs', id],
    queryFn: ({ queryKey }) => follow(name, client.getQueryData(queryKey) ?? []),
    refetchInterval: FOLLOW_MS,
  });
  const whole = lines?.map(({ time, text }) => `${time} ${revealHidden(text)}`).join('\n');
  return (
    <Section title="Live output" action={whole && <CopyButton text={whole} what="the output" />}>
      <LoadState error={error} isPending={isPending} />
      {lines?.length === 0 && (
        <Typography color="textSecondary">
          {source.kind === 'url'
            ? 'A remote server keeps its own logs. Only faults of the connection appear here.'
            : 'It has written nothing yet. New lines appear here by themselves.'}
        </Typography>
      )}
      {whole && (
        // A reversed column keeps to the newest line, until the reader scrolls away from it.
        <Box
          role="log"
          aria-label="Output"
          tabIndex={0}
          sx={{
            display: 'flex',
            flexDirection: 'column-reverse',
            maxHeight: '62dvh',
            overflowY: 'auto',
            p: 1.5,
            borderRadius: 1,
            bgcolor: 'background.default',
          }}
        >
          <Box
            sx={{
              fontFamily: MONOSPACE,
              fontSize: '0.8125rem',
              lineHeight: 1.6,
              whiteSpace: 'pre-wrap',
              overflowWrap: 'anywhere',
              '& time': { color: 'text.secondary', mr: 1.5 },
            }}
          >
            {lines?.map(({ number, time, text }) => (
              <div key={number}>
                <Time iso={time} show="clock" />
                {revealHidden(text)}
              </div>
            ))}
          </Box>
        </Box>
      )}
    </Section>
  );
}
