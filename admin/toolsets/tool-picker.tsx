import { Box, Button, Checkbox, FormControlLabel, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ServerStatus, ToolStatus } from '../../core/model/api.js';
import type { ToolsetSpec, ToolsetTool } from '../../core/model/toolsets.js';
import { useRead } from '../api/use-read.js';
import { countOf } from '../components/count.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Rows } from '../components/rows.js';
import { isChosen, isPartly, withServer, withTool } from './choices.js';

interface Props {
  readonly entry: ToolsetSpec;
  readonly members: readonly ToolsetTool[];
  readonly onChange: (entry: ToolsetSpec) => void;
}

function ToolChoices({ server, entry, members, onChange }: Props & { server: string }): ReactElement {
  const { data: tools, error, isPending } = useRead<ToolStatus[]>(`servers/${server}/tools`);
  const held = new Set(members.map(({ name }) => name));
  return (
    <Box
      sx={{
        display: 'grid',
        gridTemplateColumns: 'repeat(auto-fill, minmax(min(17rem, 100%), 1fr))',
        pl: 3.5,
      }}
    >
      <LoadState error={error} isPending={isPending} />
      {tools?.map((tool) => {
        const name = `${server}__${tool.name}`;
        const choose = (chosen: boolean): void => onChange(withTool(entry, server, name, chosen));
        return (
          <FormControlLabel
            key={name}
            label={
              <>
                <Literal>{tool.name}</Literal>{' '}
                <Typography component="span" variant="body2" color="textSecondary">
                  {tool.risk}
                </Typography>
              </>
            }
            control={
              <Checkbox
                size="small"
                checked={isChosen(entry, server, name) ?? held.has(name)}
                onChange={(_event, chosen) => choose(chosen)}
              />
            }
          />
        );
      })}
    </Box>
  );
}

/** `tools` is undefined for a server that the entry names, and that is not installed. */
function ServerChoice({ server, tools, ...props }: Props & { server: string; tools?: number }): ReactElement {
  const { entry, members, onChange } = props;
  const [isOpen, setOpen] = useState(false);
  const chosen = members.filter((member) => member.server === server).length;
  return (
    <Box component="li" sx={{ py: 0.5, borderTop: 1, borderColor: 'divider' }}>
      <Stack direction="row" sx={{ alignItems: 'center', flexWrap: 'wrap', columnGap: 1 }}>
        <FormControlLabel
          label={server}
          sx={{ flex: 1, mr: 0 }}
          control={
            <Checkbox
              size="small"
              checked={entry.servers.includes(server)}
              onChange={(_event, whole) => onChange(withServer(entry, server, whole))}
            />
          }
        />
        <Typography variant="body2" color={isPartly(entry, server) ? 'textPrimary' : 'textSecondary'}>
          {tools === undefined ? 'Not installed' : `${chosen} of ${countOf(tools, 'tool')}`}
        </Typography>
        {Boolean(tools) && (
          <Button
            size="small"
            aria-label={`Choose tools of ${server}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            Choose
          </Button>
        )}
      </Stack>
      {isOpen && <ToolChoices server={server} {...props} />}
    </Box>
  );
}

export function ToolPicker(props: Props): ReactElement {
  const { data: servers, error, isPending } = useRead<ServerStatus[]>('servers');
  const sizes = new Map(servers?.map(({ name, tools }) => [name, tools]));
  return (
    <>
      <LoadState error={error} isPending={isPending} />
      {servers && (
        <Rows
          items={[...new Set([...sizes.keys(), ...props.entry.servers])]}
          search={{ label: 'Find a server', textOf: (name) => name }}
          empty={<Typography color="textSecondary">No server is installed yet.</Typography>}
        >
          {(name) => <ServerChoice key={name} server={name} tools={sizes.get(name)} {...props} />}
        </Rows>
      )}
    </>
  );
}
