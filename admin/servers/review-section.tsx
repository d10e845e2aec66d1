import { Button, LinearProgress, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { Review, ReviewCheck, ReviewVerdict } from '../../core/model/review.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip, type Status } from '../components/status-chip.js';
import type { Reviewing } from './use-review.js';

const VERDICTS: Record<ReviewVerdict, Status> = {
  APPROVE: { label: 'Approved', tone: 'success' },
  REQUEST_CHANGES: { label: 'Has open points', tone: 'warning' },
  REJECT: { label: 'Rejected', tone: 'error' },
};

const STATUSES: Record<ReviewCheck['status'], Status> = {
  fail: { label: 'Not met', tone: 'error' },
  inherited: { label: 'Not met, as before', tone: 'warning' },
  unchecked: { label: 'Not checked', tone: 'neutral' },
  pass: { label: 'Met', tone: 'success' },
};

const WEIGHTS: Record<ReviewCheck['severity'], string> = {
  required: 'Required',
  expected: 'Expected',
  weighed: 'Good to have',
};

function Checks({ review: { summary, checks, findings } }: { review: Review }): ReactElement {
  const [all, setAll] = useState(false);
  const order = Object.keys(STATUSES);
  const shown = checks
    .filter(({ status }) => all || status === 'fail')
    .toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
  return (
    <>
      <Typography>{revealHidden(summary)}</Typography>
      <Rows items={shown}>
        {({ rule, title, status, severity, note }) => {
          const own = findings.filter((finding) => finding.rule === rule);
          return (
            <Row
              key={rule}
              title={title}
              chips={
                <>
                  <StatusChip {...STATUSES[status]} />
                  <StatusChip label={WEIGHTS[severity]} tone="neutral" />
                </>
              }
            >
              {revealHidden(
                own[0] ? `${own.map(({ message }) => message).join(' ')} Fix: ${own[0].fix}` : note,
              )}
            </Row>
          );
        }}
      </Rows>
      <Button
        size="small"
        aria-expanded={all}
        onClick={() => setAll(!all)}
        sx={{ alignSelf: 'flex-start', ml: -0.5 }}
      >
        {all ? 'Show only what is not met' : `Show all ${checks.length} checks`}
      </Button>
    </>
  );
}

export function ReviewSection({
  reviewing: { review, error, isPending, retry },
}: {
  reviewing: Reviewing;
}): ReactElement {
  return (
    <Section title="Review" action={review && <StatusChip {...VERDICTS[review.verdict]} />}>
      {isPending && <LinearProgress aria-label="Reviewing" />}
      <LoadState error={error} onRetry={retry} />
      {review && <Checks review={review} />}
      {!review && !error && (
        <Typography color="textSecondary">
          {isPending
            ? 'Its publisher, repository and address are being looked up.'
            : 'Only packages, addresses and catalog entries can be reviewed.'}
        </Typography>
      )}
    </Section>
  );
}
