import OpenIcon from '@mui/icons-material/ExpandMore';
import { Button, Menu, MenuItem, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useNavigate, useNotify } from 'react-admin';
import type { ServerStatus } from '../../core/model/api.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';

/** An install and a first listing may each take minutes. */
const UPGRADE_DEADLINE_SECONDS = 900;

interface Action {
  readonly label: string;
  readonly meaning: string;
  readonly applies: (server: ServerStatus) => boolean;
  readonly done: (before: ServerStatus, after: ServerStatus | undefined) => string;
}

const isOurs = ({ managedBy }: ServerStatus): boolean => managedBy === 'api';

const ACTIONS = {
  restart: {
    label: 'Restart',
    meaning: 'Its processes end, and calls under way fail. Its tools are then listed again.',
    applies: () => true,
    done: (_before, after) =>
      after?.state === 'failed' ? 'It was restarted, and failed to start.' : 'It was restarted.',
  },
  rescan: {
    label: 'Rescan',
    meaning: 'Its facts are looked up afresh and it is scored again. Policy then goes by the new scores.',
    applies: () => true,
    done: () => 'The scan has begun. Its results appear by themselves.',
  },
  upgrade: {
    label: 'Upgrade',
    meaning:
      'The newest version that its entry allows is installed and scored. The old one stays unless the new one starts, and tools that differ are held until you accept them.',
    applies: ({ source }) => source.kind !== 'url' && source.kind !== 'command',
    done: (before, after) =>
      after?.version === before.version
        ? 'It has the newest version that its entry allows.'
        : `It now runs version ${after?.version}.`,
  },
  disable: {
    label: 'Disable',
    meaning: 'Clients no longer see it, and calls under way fail. It stays installed, with its settings.',
    applies: (server) => isOurs(server) && server.enabled,
    done: () => 'No client can reach it now.',
  },
  remove: {
    label: 'Remove',
    meaning: 'Its install, its settings and its accepted tools are deleted. Its calls stay on record.',
    applies: isOurs,
    done: ({ name }) => `${name} was removed.`,
  },
} satisfies Record<string, Action>;

type Verb = keyof typeof ACTIONS;

export function ActionDialog({
  server,
  verb,
  onClose,
}: {
  server: ServerStatus;
  verb: Verb;
  onClose: () => void;
}): ReactElement {
  const { label, meaning, done }: Action = ACTIONS[verb];
  const notify = useNotify();
  const navigate = useNavigate();
  const path = `servers/${server.name}`;
  const { send, isPending, error } = useSend(
    () =>
      verb === 'remove'
        ? request<undefined>('DELETE', path)
        : request<ServerStatus>('POST', `${path}/${verb}`, undefined, UPGRADE_DEADLINE_SECONDS),
    (after) => {
      const message = done(server, after);
      notify(message, { messageArgs: { _: message } });
      onClose();
      if (verb === 'remove') navigate('/servers');
    },
  );
  return (
    <ConfirmDialog
      title={`${label} ${server.name}?`}
      verb={label}
      danger={verb === 'remove'}
      onConfirm={send}
      {...{ onClose, isPending, error }}
    >
      <Typography>{meaning}</Typography>
    </ConfirmDialog>
  );
}

export function ServerActions({ server }: { server: ServerStatus }): ReactElement {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const [chosen, setChosen] = useState<Verb | null>(null);
  const verbs = (Object.keys(ACTIONS) as Verb[]).filter((verb) => ACTIONS[verb].applies(server));
  return (
    <>
      <Button
        variant="outlined"
        aria-haspopup="menu"
        endIcon={<OpenIcon />}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        Actions
      </Button>
      <Menu
        open={anchor !== null}
        anchorEl={anchor}
        onClose={() => setAnchor(null)}
        onClick={() => setAnchor(null)}
      >
        {verbs.map((verb) => (
          <MenuItem
            key={verb}
            onClick={() => setChosen(verb)}
            sx={{ minWidth: 140, color: verb === 'remove' ? 'error.main' : undefined }}
          >
            {ACTIONS[verb].label}
          </MenuItem>
        ))}
      </Menu>
      {chosen && <ActionDialog server={server} verb={chosen} onClose={() => setChosen(null)} />}
    </>
  );
}
