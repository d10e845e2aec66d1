import { Box, TextField } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useListContext } from 'react-admin';
import type { CatalogSourceStatus } from '../../core/model/catalog.js';
import { useRead } from '../api/use-read.js';
import { SelectField } from '../components/choice-fields.js';
import { START_OUTCOMES } from '../servers/scan-wording.js';
import { BANDS } from '../servers/wording.js';

function labelsOf(statuses: Readonly<Record<string, { label: string }>>): Record<string, string> {
  return Object.fromEntries(Object.entries(statuses).map(([id, { label }]) => [id, label]));
}

const SORTS = { '': 'Best match', quality: 'Quality', safety: 'Safety', name: 'Name' };

export function EntryFilters(): ReactElement {
  const { filterValues, setFilters } = useListContext();
  const sources = useRead<CatalogSourceStatus[]>('catalog/sources').data ?? [];
  const kept: string = filterValues.q ?? '';
  // The address follows the typing a moment later. While the field has the focus, the typing leads.
  const [typed, setTyped] = useState<string | null>(null);
  const filters = {
    band: { label: 'Safety', choices: { '': 'Any', ...labelsOf(BANDS) } },
    minQuality: {
      label: 'Quality',
      choices: { '': 'Any', 50: '50 or more', 70: '70 or more', 90: '90 or more' },
    },
    source: {
      label: 'Source',
      choices: { '': 'Any', ...Object.fromEntries(sources.map(({ key }) => [key, key])) },
    },
    startTest: {
      label: 'Start test',
      choices: { '': 'Any', ...labelsOf(START_OUTCOMES), untested: 'Not run' },
    },
    sort: { label: 'Sort by', choices: SORTS },
  };
  return (
    <Box
      role="search"
      sx={{
        display: 'grid',
        gap: 1.5,
        gridTemplateColumns: {
          xs: 'repeat(2, minmax(0, 1fr))',
          sm: 'repeat(3, minmax(0, 1fr))',
          lg: 'minmax(0, 2fr) repeat(5, minmax(0, 1fr))',
        },
      }}
    >
      <TextField
        type="search"
        label="Search"
        value={typed ?? kept}
        onChange={({ target: { value } }) => {
          setTyped(value);
          setFilters({ ...filterValues, q: value }, undefined, true);
        }}
        onBlur={() => {
          if (typed !== null && typed !== kept) setFilters({ ...filterValues, q: typed });
          setTyped(null);
        }}
      />
      {Object.entries(filters).map(([key, { label, choices }]) => (
        <SelectField<string>
          key={key}
          name={key}
          label={label}
          choices={choices}
          value={filterValues[key] in choices ? String(filterValues[key]) : ''}
          onChange={(value) => setFilters({ ...filterValues, [key]: value })}
        />
      ))}
    </Box>
  );
}
