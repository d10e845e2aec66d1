import { alpha, Box, Button, Typography } from '@mui/material';
import { Fragment, useMemo, useState, type ReactElement } from 'react';
import { MONOSPACE } from '../app/theme.js';
import { countOf } from './count.js';
import { diffRows, type Span } from './diff-rows.js';
import { revealHidden } from './hidden-characters.js';

const CONTEXT_LINES = 3;
const SIDES = {
  before: { element: 'del', tone: 'error', sign: '"−"' },
  after: { element: 'ins', tone: 'success', sign: '"+"' },
} as const;

const CELL = {
  position: 'relative',
  py: 0.25,
  pl: 3,
  pr: 1.5,
  whiteSpace: 'pre-wrap',
  overflowWrap: 'anywhere',
};
/** A phone has one column, with the old lines above the new. */
const WIDE_ONLY = { display: { xs: 'none', sm: 'block' } };

function Changed({ side, spans }: { side: keyof typeof SIDES; spans: readonly Span[] }): ReactElement {
  const { element, tone, sign } = SIDES[side];
  if (spans.length === 0) return <Box sx={WIDE_ONLY} />;
  return (
    <Box
      sx={({ palette }) => ({
        ...CELL,
        position: 'relative',
        bgcolor: alpha(palette[tone].main, 0.07),
        '&::before': { content: sign, position: 'absolute', left: 8, color: palette[tone].main },
        [`& ${element}`]: { bgcolor: alpha(palette[tone].main, 0.22), textDecoration: 'none' },
      })}
    >
      {spans.map(({ text, changed }, index) =>
        changed ? (
          <Box key={index} component={element}>
            {text}
          </Box>
        ) : (
          text
        ),
      )}
    </Box>
  );
}

function Both({ lines }: { lines: readonly string[] }): ReactElement {
  return (
    <>
      <Box sx={CELL}>{lines.join('')}</Box>
      <Box sx={{ ...CELL, ...WIDE_ONLY }}>{lines.join('')}</Box>
    </>
  );
}

function Same({ lines }: { lines: readonly string[] }): ReactElement {
  const [expanded, setExpanded] = useState(false);
  const folded = lines.length - 2 * CONTEXT_LINES;
  if (expanded || folded < CONTEXT_LINES) return <Both lines={lines} />;
  return (
    <>
      <Both lines={lines.slice(0, CONTEXT_LINES)} />
      <Button size="small" onClick={() => setExpanded(true)} sx={{ gridColumn: '1 / -1', borderRadius: 0 }}>
        Show {countOf(folded, 'unchanged line')}
      </Button>
      <Both lines={lines.slice(-CONTEXT_LINES)} />
    </>
  );
}

interface Props {
  readonly before: string;
  readonly after: string;
  readonly labels?: readonly [before: string, after: string];
}

/** Two texts side by side, with the changed words marked and invisible characters spelled out. */
export function TextDiff({ before, after, labels = ['Before', 'After'] }: Props): ReactElement {
  const rows = useMemo(() => diffRows(revealHidden(before), revealHidden(after)), [before, after]);
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: 'repeat(2, minmax(0, 1fr))' },
        columnGap: '1px',
        overflow: 'hidden',
        border: 1,
        borderColor: 'divider',
        borderRadius: 1,
        fontFamily: MONOSPACE,
        fontSize: '0.8125rem',
      }}
    >
      <Box
        sx={{
          gridColumn: '1 / -1',
          display: 'grid',
          gridTemplateColumns: '1fr 1fr',
          bgcolor: 'background.default',
        }}
      >
        {labels.map((label, index) => (
          <Typography key={label} variant="body2" color="textSecondary" sx={{ px: 1, py: 0.5 }}>
            {index === 0 ? '−' : '+'} {label}
          </Typography>
        ))}
      </Box>
      {rows.map((row, index) =>
        'same' in row ? (
          <Same key={index} lines={row.same} />
        ) : (
          <Fragment key={index}>
            <Changed side="before" spans={row.before} />
            <Changed side="after" spans={row.after} />
          </Fragment>
        ),
      )}
    </Box>
  );
}
