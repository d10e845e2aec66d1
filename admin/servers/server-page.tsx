import { Alert, Box, Button } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase, useParams, useShowController } from 'react-admin';
import type { ServerStatus } from '../../core/model/api.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { callsPath } from '../calls/paths.js';
import { countOf } from '../components/count.js';
import { Fact, Facts } from '../components/facts.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { HostsSection } from './hosts-section.js';
import { LintSection } from './lint-section.js';
import { QualitySection } from './quality-section.js';
import { SafetySection } from './safety-section.js';
import { SandboxSection } from './sandbox-section.js';
import { ScanSection } from './scan-section.js';
import { ToolsSection } from './tools-section.js';
import { useServerPart } from './use-server-part.js';
import { SOURCES, STATES } from './wording.js';

function Details({ server }: { server: ServerStatus }): ReactElement {
  return (
    <Section title="Details">
      <Facts>
        <Fact label={SOURCES[server.source.kind]}>
          <Literal>{server.source.reference}</Literal>
        </Fact>
        <Fact label="Version">{server.version && <Literal>{server.version}</Literal>}</Fact>
        <Fact label="Address">
          <Literal>{`${window.location.origin}/servers/${server.name}/mcp`}</Literal>
        </Fact>
        <Fact label="Tools">{server.state === 'ready' && server.tools}</Fact>
        <Fact label={server.source.kind === 'url' ? 'Open sessions' : 'Processes'}>
          {server.state === 'ready' && (server.instances || 'None now; one starts when it is called')}
        </Fact>
        <Fact label="Managed in">{server.managedBy === 'config' ? 'The config file' : 'The admin API'}</Fact>
      </Facts>
    </Section>
  );
}

function HeldNotice({ count }: { count: number }): ReactElement {
  const action = (
    <Button color="inherit" size="small" component={LinkBase} to="/alerts" sx={{ whiteSpace: 'nowrap' }}>
      See alerts
    </Button>
  );
  return (
    <Alert severity="warning" action={action}>
      {countOf(count, 'tool')} held until an admin accepts what the server now says.
    </Alert>
  );
}

function Sections({ server }: { server: ServerStatus }): ReactElement {
  const { value: scan, error, isPending } = useServerPart(server.name, 'scan');
  const isConfined = server.sandbox !== null && server.sandbox !== 'none';
  return (
    <>
      <Columns>
        <Box sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2.5 }}>
          <SafetySection server={server} />
          <LoadState error={error} isPending={isPending} />
          {scan !== undefined && <ScanSection scan={scan} />}
          {server.quality && <Details server={server} />}
        </Box>
        {server.quality ? <QualitySection quality={server.quality} /> : <Details server={server} />}
      </Columns>
      <SandboxSection server={server} />
      {isConfined && <HostsSection name={server.name} />}
      <ToolsSection name={server.name} />
      {scan?.lint && <LintSection lint={scan.lint} />}
    </>
  );
}

export function ServerPage(): ReactElement {
  const { id: name = '' } = useParams<{ id?: string }>();
  const {
    record: server,
    error,
    isPending,
  } = useShowController<ServerStatus>({ queryOptions: LIVE_QUERY_OPTIONS });
  return (
    <Page
      title={name}
      parent={{ label: 'Servers', to: '/servers' }}
      summary={
        server && (
          <>
            <StatusChip {...STATES[server.state]} /> {server.progress}
          </>
        )
      }
      action={
        <Button variant="outlined" component={LinkBase} to={callsPath({ server: name })}>
          See its calls
        </Button>
      }
    >
      <LoadState error={error} isPending={isPending} />
      {server?.error && (
        <Alert severity="error" sx={{ whiteSpace: 'pre-wrap' }}>
          {server.error}
        </Alert>
      )}
      {server && (
        <>
          {server.held > 0 && <HeldNotice count={server.held} />}
          {server.warnings.map((warning) => (
            <Alert key={warning} severity="warning">
              {warning}
            </Alert>
          ))}
          <Sections key={server.name} server={server} />
        </>
      )}
    </Page>
  );
}
