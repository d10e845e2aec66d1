import type { ReactElement, ReactNode } from 'react';
import { PageTabs } from '../components/page-tabs.js';
import { Page } from '../components/page.js';

const TABS = { '/policy': 'Rules', '/policy/versions': 'Versions', '/policy/explain': 'Try a call' };

export function PolicyFrame({ children }: { children: ReactNode }): ReactElement {
  return (
    <Page
      title="Policy"
      summary="Nothing passes unless a rule allows it, and the strictest rule that matches wins."
    >
      <PageTabs label="Policy" tabs={TABS} />
      {children}
    </Page>
  );
}
