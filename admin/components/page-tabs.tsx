import { Tab, Tabs } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase, useLocation } from 'react-admin';

/** Links between the pages of one subject, as labels by address. */
export function PageTabs({
  label,
  tabs,
}: {
  label: string;
  tabs: Readonly<Record<string, string>>;
}): ReactElement {
  const { pathname } = useLocation();
  return (
    <Tabs
      aria-label={label}
      variant="scrollable"
      allowScrollButtonsMobile
      value={pathname in tabs && pathname}
      sx={{
        mt: -1,
        borderBottom: 1,
        borderColor: 'divider',
        '& .MuiTabs-scrollButtons': { width: 24, '&.Mui-disabled': { width: 0 } },
      }}
    >
      {Object.entries(tabs).map(([to, name]) => (
        <Tab
          key={to}
          component={LinkBase}
          to={to}
          value={to}
          label={name}
          sx={{ minWidth: 0, px: { xs: 1.125, sm: 2 } }}
        />
      ))}
    </Tabs>
  );
}
