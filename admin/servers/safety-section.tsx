import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { SafetyFlag, SafetyScore } from '../../core/model/scores.js';
import type { SourceKind } from '../../core/model/server.js';
import { revealHidden } from '../components/hidden-characters.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Figure, Meter } from './score.js';
import { BANDS, FLAGS } from './wording.js';

function Flag({ flag }: { flag: SafetyFlag }): ReactElement {
  return (
    <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 2 }}>
      <Box sx={{ overflowWrap: 'anywhere' }}>
        <Typography variant="h3">{FLAGS[flag.id]}</Typography>
        <Typography color="textSecondary">{revealHidden(flag.evidence)}</Typography>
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

export function SafetySection({
  safety,
  kind,
}: {
  safety: SafetyScore | null;
  kind: SourceKind | undefined;
}): ReactElement {
  if (safety === null) {
    return (
      <Section title="Safety" action={<StatusChip {...BANDS.unscored} />}>
        <Typography color="textSecondary">
          {kind === 'npm' || kind === 'pypi'
            ? 'Its score appears once its metadata has been read from the registry.'
            : 'Scores come from the metadata of npm and PyPI packages, and this server is not one.'}
        </Typography>
      </Section>
    );
  }
  return (
    <Section title="Safety" action={<StatusChip {...BANDS[safety.band]} />}>
      <Figure value={safety.score}>out of 100</Figure>
      <Meter certain={safety.floor} possible={safety.score} tone={BANDS[safety.band].tone} />
      {safety.flags.length === 0 && <Typography>No flag was raised.</Typography>}
      {safety.flags.map((flag) => (
        <Flag key={flag.id} flag={flag} />
      ))}
      {safety.unknown.length > 0 && <Unknown safety={safety} />}
      <Typography variant="body2" color="textSecondary">
        Scored <RelativeTime iso={safety.scoredAt} /> by formula version {safety.formulaVersion}, from the
        package’s metadata. Its code was not read.
      </Typography>
    </Section>
  );
}
