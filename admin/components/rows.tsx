import { Box, Button, Stack, TextField, Typography } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';

const SHOWN_AT_ONCE = 50;
const WORTH_SEARCHING = 8;

interface RowsProps<Item> {
  readonly items: readonly Item[];
  /** Offers a search where the list is long. */
  readonly search?: { readonly label: string; readonly textOf: (item: Item) => string };
  readonly empty?: ReactNode;
  /** A `Row` with a key. */
  readonly children: (item: Item) => ReactElement;
}

/** A list that is held whole, and whose rows may have buttons. It goes inside a `Section`. */
export function Rows<Item>({ items, search, empty, children }: RowsProps<Item>): ReactNode {
  const [wanted, setWanted] = useState('');
  const [limit, setLimit] = useState(SHOWN_AT_ONCE);
  if (items.length === 0) return empty;
  const words = wanted.toLowerCase().split(/\s+/);
  const found = search
    ? items.filter((item) => words.every((word) => search.textOf(item).toLowerCase().includes(word)))
    : items;
  return (
    <>
      {search && (items.length > WORTH_SEARCHING || wanted !== '') && (
        <TextField
          type="search"
          label={search.label}
          value={wanted}
          onChange={(event) => setWanted(event.target.value)}
          sx={{ maxWidth: 360 }}
        />
      )}
      {found.length === 0 && <Typography color="textSecondary">Nothing matches that.</Typography>}
      <Box component="ul" sx={{ m: 0, p: 0, listStyle: 'none' }}>
        {found.slice(0, limit).map((item) => children(item))}
      </Box>
      {found.length > limit && (
        <Button onClick={() => setLimit(limit + SHOWN_AT_ONCE)}>Show more of the {found.length}</Button>
      )}
    </>
  );
}

interface RowProps {
  readonly title: ReactNode;
  readonly chips?: ReactNode;
  readonly actions?: ReactNode;
  /** The details, below the title. */
  readonly children?: ReactNode;
}

export function Row({ title, chips, actions, children }: RowProps): ReactElement {
  return (
    <Stack
      component="li"
      direction="row"
      sx={{
        flexWrap: 'wrap',
        alignItems: 'center',
        columnGap: 2,
        rowGap: 0.5,
        py: 1.5,
        borderTop: 1,
        borderColor: 'divider',
        '&:last-child': { pb: 0 },
      }}
    >
      <Stack sx={{ flex: '1 1 16rem', gap: 0.25, minWidth: 0, overflowWrap: 'anywhere' }}>
        <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', columnGap: 1, rowGap: 0.5 }}>
          <Typography component="div" sx={{ fontWeight: 600 }}>
            {title}
          </Typography>
          {chips}
        </Stack>
        <Typography component="div" variant="body2" color="textSecondary">
          {children}
        </Typography>
      </Stack>
      {actions && (
        <Stack
          direction="row"
          sx={{ flexWrap: 'wrap', alignItems: 'center', gap: 0.5, mx: -0.625, '& button': { minWidth: 0 } }}
        >
          {actions}
        </Stack>
      )}
    </Stack>
  );
}
