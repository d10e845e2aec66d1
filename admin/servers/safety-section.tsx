import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import type { SafetyFlag, SafetyScore } from '../../core/model/scores.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { BANDS, FLAGS } from './wording.js';

/** Solid up to the floor, and pale for the points that rest on facts nobody has seen. */
function Meter({ safety: { score, floor, band } }: { safety: SafetyScore }): ReactElement {
  const bgcolor = `${BANDS[band].tone}.main`;
  return (
    <Stack
      aria-hidden
      direction="row"
      sx={{ height: 8, borderRadius: 1, overflow: 'hidden', bgcolor: 'divider' }}
    >
      <Box sx={{ bgcolor, width: `${floor}%` }} />
      <Box sx={{ bgcolor, width: `${score - floor}%`, opacity: 0.35 }} />
    </Stack>
  );
}

function Flag({ flag }: { flag: SafetyFlag }): ReactElement {
  return (
    <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 2 }}>
      <Box sx={{ overflowWrap: 'anywhere' }}>
        <Typography variant="h3">{FLAGS[flag.id]}</Typography>
        <Typography color="textSecondary">{flag.evidence}</Typography>
      </Box>
      <Typography color="error" sx={{ fontWeight: 600 }}>
        −{flag.penalty}
      </Typography>
    </Stack>
  );
}

function Unknown({ safety: { unknown, floor } }: { safety: SafetyScore }): ReactElement {
  return (
    <Box>
      <Typography variant="h3">Could not be checked</Typography>
      <Stack direction="row" sx={{ flexWrap: 'wrap', gap: 0.75, my: 1 }}>
        {unknown.map((id) => (
          <StatusChip key={id} label={FLAGS[id]} tone="neutral" />
        ))}
      </Stack>
      <Typography color="textSecondary">
        Nothing is taken off for these. At worst, the score would fall to {floor}.
      </Typography>
    </Box>
  );
}

export function SafetySection({ server: { safety, source } }: { server: ServerStatus }): ReactElement {
  if (safety === null) {
    return (
      <Section title="Safety" action={<StatusChip {...BANDS.unscored} />}>
        <Typography color="textSecondary">
          {source.kind === 'npm'
            ? 'Its score appears once its metadata has been read from the registry.'
            : 'Scores come from the metadata of npm packages, and this server is not one.'}
        </Typography>
      </Section>
    );
  }
  return (
    <Section title="Safety" action={<StatusChip {...BANDS[safety.band]} />}>
      <Typography color="textSecondary">
        <Box
          component="span"
          sx={{ color: 'text.primary', fontSize: '2.25rem', fontWeight: 600, lineHeight: 1 }}
        >
          {safety.score}
        </Box>{' '}
        out of 100
      </Typography>
      <Meter safety={safety} />
      {safety.flags.length === 0 && <Typography>No flag was raised.</Typography>}
      {safety.flags.map((flag) => (
        <Flag key={flag.id} flag={flag} />
      ))}
      {safety.unknown.length > 0 && <Unknown safety={safety} />}
      <Typography variant="body2" color="textSecondary">
        Scored on <Time iso={safety.scoredAt} show="day" /> from the package’s metadata. Its code was not
        read.
      </Typography>
    </Section>
  );
}
