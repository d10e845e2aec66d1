import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';

export function Brand(): ReactElement {
  return (
    <Stack direction="row" spacing={1.25} sx={{ alignItems: 'center' }}>
      <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={28} height={28} />
      <Typography sx={{ fontSize: '1.0625rem', fontWeight: 600, letterSpacing: '-0.01em' }}>
        Gatehouse
      </Typography>
    </Stack>
  );
}
