import { Box, Button } from '@mui/material';
import { useState, type ReactElement } from 'react';

const SHOWN_AT_FIRST = 6;

/** The first few of what may be hundreds, and a way to see the rest. */
export function ShortList({ children }: { children: readonly ReactElement[] }): ReactElement {
  const [expanded, setExpanded] = useState(false);
  return (
    <Box>
      <Box component="ul" sx={{ m: 0, p: 0, listStyle: 'none' }}>
        {(expanded ? children : children.slice(0, SHOWN_AT_FIRST)).map((item) => (
          <Box
            component="li"
            key={item.key}
            sx={{ py: 1.25, borderTop: 1, borderColor: 'divider', '&:last-child': { pb: 0 } }}
          >
            {item}
          </Box>
        ))}
      </Box>
      {children.length > SHOWN_AT_FIRST && (
        <Button
          size="small"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
          sx={{ mt: 1.5, ml: -0.5 }}
        >
          {expanded ? 'Show fewer' : `Show all ${children.length}`}
        </Button>
      )}
    </Box>
  );
}
