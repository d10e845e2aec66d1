import { Button, Link, Stack } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase } from 'react-admin';
import type { UserRecord } from '../../core/model/identity.js';
import { revealHidden } from '../components/hidden-characters.js';
import { userPath } from './wording.js';

const SHOWN_AT_FIRST = 12;

/** Each name leads to the page where that user's groups and roles are changed. */
export function Members({ users }: { users: readonly UserRecord[] }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? users : users.slice(0, SHOWN_AT_FIRST);
  return (
    <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', columnGap: 1.5 }}>
      {shown.map((user) => (
        <Link key={user.id} component={LinkBase} to={userPath(user)} sx={{ py: 0.5 }}>
          {revealHidden(user.name)}
        </Link>
      ))}
      {shown.length < users.length && (
        <Button size="small" onClick={() => setShowsAll(true)}>
          and {users.length - shown.length} more
        </Button>
      )}
    </Stack>
  );
}
