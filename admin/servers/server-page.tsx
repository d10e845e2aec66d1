import { Alert } from '@mui/material';
import type { ComponentType, ReactElement } from 'react';
import { Navigate, useParams } from 'react-admin';
import type { ServerStatus } from '../../core/model/api.js';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { callsPath } from '../calls/paths.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { PageTabs } from '../components/page-tabs.js';
import { Page } from '../components/page.js';
import { StatusChip } from '../components/status-chip.js';
import { HistoryTab } from './history-tab.js';
import { LogsTab } from './logs-tab.js';
import { serverPath, type ServerTab } from './paths.js';
import { ReviewTab } from './review-tab.js';
import { SandboxTab } from './sandbox-tab.js';
import { ServerActions } from './server-actions.js';
import { SettingsTab } from './settings-tab.js';
import { SummaryTab } from './summary-tab.js';
import { ToolsTab } from './tools-tab.js';
import { STATES } from './wording.js';

const WHILE_SETTING_UP_MS = 1000;

const TABS: Record<ServerTab, { label: string; Body: ComponentType<{ server: ServerStatus }> }> = {
  review: { label: 'Review', Body: ReviewTab },
  show: { label: 'Summary', Body: SummaryTab },
  tools: { label: 'Tools', Body: ToolsTab },
  sandbox: { label: 'Sandbox', Body: SandboxTab },
  logs: { label: 'Logs', Body: LogsTab },
  history: { label: 'History', Body: HistoryTab },
  settings: { label: 'Settings', Body: SettingsTab },
};

function Notices({ server: { error, held, warnings } }: { server: ServerStatus }): ReactElement {
  return (
    <>
      {error && (
        <Alert severity="error" sx={{ whiteSpace: 'pre-wrap' }}>
          {revealHidden(error)}
        </Alert>
      )}
      {held > 0 && (
        <Alert
          severity="warning"
          action={
            <LinkButton color="inherit" size="small" to="/alerts">
              See alerts
            </LinkButton>
          }
        >
          {countOf(held, 'tool')} held until an admin accepts what the server now says.
        </Alert>
      )}
      {warnings.map((warning) => (
        <Alert key={warning} severity="warning">
          {revealHidden(warning)}
        </Alert>
      ))}
    </>
  );
}

function Tabbed({ server, tab }: { server: ServerStatus; tab: string }): ReactElement {
  const isAdmin = useIsAmong(ADMINS);
  const hidden: Partial<Record<ServerTab, boolean>> = { review: server.enabled || !isAdmin, logs: !isAdmin };
  const shown = (Object.keys(TABS) as ServerTab[]).filter((id) => !hidden[id]);
  const current = shown.find((id) => id === tab);
  if (!current) return <Navigate to={serverPath(server.name)} replace />;
  const { Body } = TABS[current];
  return (
    <>
      <PageTabs
        label="About this server"
        tabs={Object.fromEntries(shown.map((id) => [serverPath(server.name, id), TABS[id].label]))}
      />
      {(current === 'show' || current === 'review') && <Notices server={server} />}
      <Body server={server} />
    </>
  );
}

export function ServerPage(): ReactElement {
  const { id: name = '', tab = '' } = useParams<{ id?: string; tab?: string }>();
  const isAdmin = useIsAmong(ADMINS);
  const live = tab === 'review' ? WHILE_SETTING_UP_MS : true;
  const {
    data: server,
    error,
    isPending,
  } = useRead<ServerStatus>(`servers/${encodeURIComponent(name)}`, { live });
  const summary = server && (
    <>
      <StatusChip {...STATES[server.state]} /> <Literal>{server.source.reference}</Literal>
      {server.progress && ` · ${revealHidden(server.progress)}`}
    </>
  );
  const actions = server && (
    <>
      <LinkButton variant="outlined" to={callsPath({ server: name })}>
        See its calls
      </LinkButton>
      {isAdmin && <ServerActions key={server.id} server={server} />}
    </>
  );
  return (
    <Page
      title={revealHidden(name)}
      parent={{ label: 'Servers', to: '/servers' }}
      summary={summary}
      action={actions}
    >
      <LoadState error={error} isPending={isPending} />
      {server && <Tabbed key={server.id} server={server} tab={tab} />}
    </Page>
  );
}
