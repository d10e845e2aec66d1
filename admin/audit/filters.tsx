import FilterIcon from '@mui/icons-material/FilterList';
import { Box, Button, Stack, useMediaQuery } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { DateTimeInput, FilterLiveForm, SelectInput, TextInput, useListContext } from 'react-admin';

type Choices = Readonly<Record<string, { readonly label: string }>>;

function choicesOf(statuses: Choices): { id: string; name: string }[] {
  return Object.entries(statuses).map(([id, { label }]) => ({ id, name: label }));
}

/** The address holds an instant, so that a shared link means the same in every time zone. */
function toInstant(local: string): string {
  const date = new Date(local);
  return Number.isNaN(date.getTime()) ? '' : date.toISOString();
}

export const textFilter = (source: string, label: string): ReactElement => (
  <TextInput key={source} source={source} label={label} helperText={false} autoComplete="off" />
);
export const choiceFilter = (source: string, label: string, statuses: Choices): ReactElement => (
  <SelectInput
    key={source}
    source={source}
    label={label}
    helperText={false}
    choices={choicesOf(statuses)}
    emptyText="Any"
    sx={{ minWidth: 0, m: 0 }}
  />
);
export const instantFilter = (source: string, label: string): ReactElement => (
  <DateTimeInput
    key={source}
    source={source}
    label={label}
    helperText={false}
    parse={toInstant}
    sx={{ gridColumn: 'span 2' }}
  />
);

interface Props {
  readonly label: string;
  /** The most used come first. */
  readonly inputs: readonly ReactElement[];
  /** How many of them fill the first line of a wide screen. */
  readonly firstLine: number;
}

/** The filters of the surrounding list, which react-admin keeps in the address. */
export function Filters({ label, inputs, firstLine }: Props): ReactElement {
  const { filterValues, setFilters } = useListContext();
  const narrow = useMediaQuery((theme) => theme.breakpoints.down('sm'), { noSsr: true });
  const [expanded, setExpanded] = useState(false);
  const inUse = Object.keys(filterValues);
  const alwaysShown = narrow ? 2 : firstLine;
  // A filter in use is never hidden: it would silently narrow the record.
  const shown = inputs.filter(
    (input, index) => expanded || index < alwaysShown || inUse.includes(input.key ?? ''),
  );

  return (
    <Box role="search" aria-label={label} sx={{ mb: -1.5 }}>
      <FilterLiveForm debounce={300}>
        <Box
          sx={{
            display: 'grid',
            gap: 1.5,
            rowGap: 2,
            gridTemplateColumns: {
              xs: 'repeat(2, minmax(0, 1fr))',
              sm: 'repeat(auto-fill, minmax(140px, 1fr))',
              lg: 'repeat(6, minmax(0, 1fr))',
            },
          }}
        >
          {shown}
        </Box>
      </FilterLiveForm>
      <Stack direction="row" sx={{ justifyContent: 'space-between', mt: 1 }}>
        <Button
          size="small"
          startIcon={<FilterIcon />}
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          {expanded ? 'Fewer filters' : 'More filters'}
        </Button>
        {inUse.length > 0 && (
          <Button size="small" onClick={() => setFilters({})}>
            Clear filters
          </Button>
        )}
      </Stack>
    </Box>
  );
}
