import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ToolsetStatus, ToolsetTool } from '../../core/model/toolsets.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { RISKS } from '../servers/tool-class.js';
import { DescriptionFields, Excerpt } from './description-fields.js';
import { apiPathOf } from './paths.js';
import { usePreview } from './use-preview.js';

interface DialogProps {
  readonly toolset: ToolsetStatus;
  readonly tool: ToolsetTool;
  readonly onClose: () => void;
}

function DescribeDialog({ toolset: { name, entry, revision }, tool, onClose }: DialogProps): ReactElement {
  const [text, setText] = useState(entry.descriptions[tool.name] ?? '');
  const { send, error, isPending } = useSend(() => {
    const descriptions = { ...entry.descriptions, [tool.name]: text.trim() || undefined };
    return request('PUT', apiPathOf(name), { entry: { ...entry, descriptions }, revision });
  }, onClose);
  return (
    <ConfirmDialog
      title={`Describe ${revealHidden(tool.name)}`}
      verb="Save"
      onConfirm={() => send()}
      {...{ onClose, error, isPending }}
    >
      <Typography>This holds in this toolset only. Leave it empty to take a replacement back.</Typography>
      <DescriptionFields name="entry.descriptions" original={tool.original} value={text} onChange={setText} />
    </ConfirmDialog>
  );
}

export function MembersSection({
  toolset,
  isEditable,
}: {
  toolset: ToolsetStatus;
  isEditable: boolean;
}): ReactElement {
  const { data, error, isPending } = usePreview(toolset.entry);
  // The dialog keeps the toolset as it was when opened, so that a change made meanwhile is a conflict.
  const [describing, setDescribing] = useState<Omit<DialogProps, 'onClose'> | null>(null);
  return (
    <Section title="Tools">
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Rows
          items={data.members}
          search={{ label: 'Find a tool', textOf: ({ name, description }) => `${name} ${description ?? ''}` }}
          empty={<Typography color="textSecondary">No installed server lists any of its tools.</Typography>}
        >
          {(tool) => (
            <Row
              key={tool.name}
              title={<Literal>{tool.name}</Literal>}
              chips={
                <>
                  <StatusChip {...RISKS[tool.risk]} />
                  {tool.held && <StatusChip label="Held" tone="warning" />}
                  {tool.description !== tool.original && (
                    <StatusChip label="Description replaced" tone="info" />
                  )}
                </>
              }
              actions={
                <>
                  <Typography variant="body2" color="textSecondary" sx={{ mx: 0.625 }}>
                    {countOf(tool.tokens, 'token')}
                  </Typography>
                  {isEditable && (
                    <Button
                      size="small"
                      aria-label={`Describe ${revealHidden(tool.name)}`}
                      onClick={() => setDescribing({ toolset, tool })}
                    >
                      Describe
                    </Button>
                  )}
                </>
              }
            >
              <Excerpt text={tool.description} />
            </Row>
          )}
        </Rows>
      )}
      {describing && <DescribeDialog {...describing} onClose={() => setDescribing(null)} />}
    </Section>
  );
}
