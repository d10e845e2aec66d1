import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { QualityPart, QualityScore, QualitySignal } from '../../core/model/scores.js';
import { revealHidden } from '../components/hidden-characters.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { Figure, Measure, Meter } from './score.js';
import { SIGNALS } from './scan-wording.js';

/** The evidence of a part that was never seen does not say which part it is. */
function nameOf(id: string): string {
  return id.charAt(0).toUpperCase() + id.slice(1).replaceAll('-', ' ');
}

function Part({ part: { id, evidence, points, maximum } }: { part: QualityPart }): ReactElement {
  return (
    <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 2, color: 'text.secondary' }}>
      <Typography variant="body2" sx={{ overflowWrap: 'anywhere' }}>
        {points === null && `${nameOf(id)}: `}
        {revealHidden(evidence)}
      </Typography>
      <Typography variant="body2" sx={{ flex: 'none' }}>
        {points === null ? '?' : Math.round(points)} of {maximum}
      </Typography>
    </Stack>
  );
}

export function QualitySection({ quality }: { quality: QualityScore }): ReactElement {
  const { score, ceiling, signals, weights, parts, complianceVerified, formulaVersion, scoredAt } = quality;
  return (
    <Section title="Quality">
      <Figure value={score}>out of 100</Figure>
      <Meter certain={score} possible={ceiling} />
      {ceiling > score && (
        <Typography color="textSecondary">
          What was not seen earns nothing. At best, it would score {ceiling}.
        </Typography>
      )}
      {(Object.keys(SIGNALS) as QualitySignal[]).map((signal) => (
        <Measure
          key={signal}
          label={`${SIGNALS[signal]} · ${weights[signal]}% of the score`}
          value={signals[signal]}
        >
          {parts
            .filter((part) => part.signal === signal)
            .map((part) => (
              <Part key={part.id} part={part} />
            ))}
        </Measure>
      ))}
      <Typography variant="body2" color="textSecondary">
        Scored <RelativeTime iso={scoredAt} /> by formula version {formulaVersion}.
        {!complianceVerified && ' Its tools had not been listed, so low compliance says nothing about it.'}
      </Typography>
    </Section>
  );
}
