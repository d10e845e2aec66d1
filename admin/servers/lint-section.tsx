import { Box, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { LintDimension, LintReport } from '../../core/model/lint.js';
import { Finding } from '../components/finding.js';
import { Section } from '../components/section.js';
import { ShortList } from '../components/short-list.js';
import { DIMENSIONS } from './scan-wording.js';
import { Figure, Measure } from './score.js';

export function LintSection({
  lint: { grade, score, tokens, dimensions, findings },
}: {
  lint: LintReport;
}): ReactElement {
  return (
    <Section title="Design grade">
      <Figure value={grade}>
        {score} out of 100. It adds about {tokens.toLocaleString()} tokens to every request.
      </Figure>
      <Box
        sx={{
          display: 'grid',
          gap: 2,
          columnGap: 3,
          alignItems: 'end',
          gridTemplateColumns: { xs: '1fr 1fr', sm: '1fr 1fr 1fr' },
        }}
      >
        {(Object.keys(DIMENSIONS) as LintDimension[]).map((dimension) => (
          <Measure key={dimension} label={DIMENSIONS[dimension]} value={dimensions[dimension]} />
        ))}
      </Box>
      {findings.length === 0 ? (
        <Typography>The linter found nothing to fix.</Typography>
      ) : (
        <ShortList>
          {findings.map((finding, index) => (
            <Finding key={index} {...finding} />
          ))}
        </ShortList>
      )}
    </Section>
  );
}
