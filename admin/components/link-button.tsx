import { Button, type ButtonProps } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase } from 'react-admin';

type Props = Pick<ButtonProps, 'variant' | 'color' | 'size' | 'startIcon' | 'aria-label' | 'children'> & {
  readonly to: string;
};

export function LinkButton(props: Props): ReactElement {
  return <Button component={LinkBase} {...props} sx={{ flex: 'none', whiteSpace: 'nowrap' }} />;
}
