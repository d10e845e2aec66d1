import { Button, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase } from 'react-admin';
import type { ListCost, ToolsetStatus } from '../../core/model/toolsets.js';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { CopyButton } from '../components/copy-button.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { RowLink } from '../components/row-link.js';
import { Row, Rows } from '../components/rows.js';
import { Columns, Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { DescriptionsSection } from './descriptions-section.js';
import { pageOf } from './paths.js';
import { Saving } from './saving.js';

function ToolsetRow({ toolset }: { toolset: ToolsetStatus }): ReactElement {
  const { name, entry, url, tools, fullTokens, compactTokens, managedBy, warnings } = toolset;
  const size = [
    countOf(tools, 'tool'),
    `about ${countOf(entry.compact ? compactTokens : fullTokens, 'token')}`,
  ];
  return (
    <Row
      title={<RowLink to={pageOf(name)}>{name}</RowLink>}
      chips={
        <>
          {entry.compact && <StatusChip label="Compact" tone="info" />}
          {managedBy === 'config' && <StatusChip label="Config file" tone="neutral" />}
          {warnings.length > 0 && <StatusChip label={countOf(warnings.length, 'warning')} tone="warning" />}
        </>
      }
    >
      <div>{[revealHidden(entry.summary), ...size].filter(Boolean).join(' · ')}</div>
      <Literal>{url}</Literal> <CopyButton text={url} what={`the URL of ${name}`} />
    </Row>
  );
}

function CompactSection(): ReactElement {
  const { data, error, isPending } = useRead<ListCost>('list-cost');
  return (
    <Section title="Compact mode">
      <Typography color="textSecondary">
        With <Literal>?mode=compact</Literal> on any URL, a client sees a search tool and two call tools, and
        fetches definitions as it needs them. For all servers together:
      </Typography>
      <LoadState error={error} isPending={isPending} />
      {data && <Saving cost={data} />}
    </Section>
  );
}

export function ToolsetList(): ReactElement {
  const { data, error, isPending } = useRead<ToolsetStatus[]>('toolsets');
  const add = useIsAmong(ADMINS) && (
    <Button variant="contained" component={LinkBase} to="/toolsets/add">
      New toolset
    </Button>
  );
  return (
    <Page title="Toolsets" summary="Give each client only the tools that it needs." action={add}>
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Section title="Named subsets">
          <Rows
            items={data}
            search={{ label: 'Find a toolset', textOf: ({ name, entry }) => `${name} ${entry.summary}` }}
            empty={
              <Typography color="textSecondary">
                There are none yet. A toolset has a URL of its own, for a task or for a client that refuses
                more than 128 tools.
              </Typography>
            }
          >
            {(toolset) => <ToolsetRow key={toolset.name} toolset={toolset} />}
          </Rows>
        </Section>
      )}
      <Columns>
        <CompactSection />
        <DescriptionsSection />
      </Columns>
    </Page>
  );
}
