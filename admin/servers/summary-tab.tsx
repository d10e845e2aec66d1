import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import { CopyButton } from '../components/copy-button.js';
import { Fact, Facts } from '../components/facts.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Column, Columns, Section } from '../components/section.js';
import { ConnectionsSection } from './connections-section.js';
import { Headline } from './headline.js';
import { QualitySection } from './quality-section.js';
import { SafetySection } from './safety-section.js';
import { ScanSection } from './scan-section.js';
import { useScan } from './use-scan.js';
import { sandboxOf, SOURCES } from './wording.js';

function Details({ server }: { server: ServerStatus }): ReactElement {
  const path = `/servers/${server.name}/mcp`;
  return (
    <Section title="Details">
      <Facts>
        <Fact label="Source">{SOURCES[server.source.kind]}</Fact>
        <Fact label="Version">{server.version && <Literal>{server.version}</Literal>}</Fact>
        <Fact label="Address">
          {server.enabled && (
            <>
              <Literal>{path}</Literal> <CopyButton text={window.location.origin + path} what="the address" />
            </>
          )}
        </Fact>
        <Fact label="Sandbox">{sandboxOf(server)}</Fact>
        <Fact label={server.source.kind === 'url' ? 'Open sessions' : 'Processes'}>
          {server.state === 'ready' && (server.instances || 'None now; one starts when it is called')}
        </Fact>
        <Fact label="Managed in">{server.managedBy === 'config' ? 'The config file' : 'The console'}</Fact>
      </Facts>
    </Section>
  );
}

export function SummaryTab({ server }: { server: ServerStatus }): ReactElement {
  const { data: scan, error, isPending } = useScan(server.name);
  return (
    <>
      <Headline server={server} />
      <ConnectionsSection server={server} />
      <Columns>
        <Column>
          <SafetySection safety={server.safety} kind={server.source.kind} />
          <LoadState error={error} isPending={isPending} />
          {scan !== undefined && <ScanSection scan={scan} />}
          {server.quality && <Details server={server} />}
        </Column>
        {server.quality ? <QualitySection quality={server.quality} /> : <Details server={server} />}
      </Columns>
    </>
  );
}
