import { Link } from '@mui/material';
import type { ReactElement } from 'react';
import { revealHidden } from './hidden-characters.js';

/** An address from a server, a catalog or a caller. Anything but http(s) stays text. */
export function OutsideLink({ href, children = href }: { href: string; children?: string }): ReactElement {
  if (!/^https?:\/\//i.test(href)) return <>{revealHidden(children)}</>;
  return (
    <Link
      href={href}
      target="_blank"
      rel="noopener noreferrer"
      underline="always"
      sx={{ overflowWrap: 'anywhere' }}
    >
      {revealHidden(children)}
    </Link>
  );
}
