import type { ReactElement, ReactNode } from 'react';
import { PageTabs } from '../components/page-tabs.js';
import { Page } from '../components/page.js';

const TABS = {
  '/people': 'Users',
  '/people/groups': 'Groups',
  '/people/roles': 'Roles',
  '/people/tokens': 'Tokens',
};

export function PeopleFrame({ children }: { children: ReactNode }): ReactElement {
  return (
    <Page
      title="People"
      summary="Groups are what the policy matches. Roles say what someone may do in this console."
    >
      <PageTabs label="People" tabs={TABS} />
      {children}
    </Page>
  );
}
