import type { ReactElement, ReactNode } from 'react';
import { PageTabs } from '../components/page-tabs.js';
import { Page } from '../components/page.js';

const TABS = { '/calls': 'Calls', '/calls/events': 'Other events', '/calls/log': 'Verify and export' };

export function AuditFrame({ action, children }: { action?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <Page
      title="Audit"
      summary="Every call, refused ones too, and every change. The newest come first."
      action={action}
    >
      <PageTabs label="Audit" tabs={TABS} />
      {children}
    </Page>
  );
}
