import DownloadIcon from '@mui/icons-material/FileDownloadOutlined';
import { Button, ListItemText, Menu, MenuItem } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useListContext } from 'react-admin';
import { downloadUrl } from './paths.js';

const FORMATS = [
  { format: 'csv', label: 'CSV', use: 'For a spreadsheet' },
  { format: 'jsonl', label: 'JSON Lines', use: 'For a script' },
  { format: 'ocsf', label: 'OCSF', use: 'For a SIEM' },
];

/** Downloads every call that the filters match, not only those on this page. */
export function ExportMenu(): ReactElement {
  const { filterValues } = useListContext();
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const close = (): void => setAnchor(null);
  return (
    <>
      <Button
        variant="outlined"
        startIcon={<DownloadIcon />}
        aria-haspopup="menu"
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        {Object.keys(filterValues).length > 0 ? 'Export matches' : 'Export all'}
      </Button>
      <Menu open={anchor !== null} anchorEl={anchor} onClose={close}>
        {FORMATS.map(({ format, label, use }) => (
          <MenuItem
            key={format}
            component="a"
            download
            href={downloadUrl('calls/export', { ...filterValues, format })}
            onClick={close}
          >
            <ListItemText primary={label} secondary={use} />
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}
