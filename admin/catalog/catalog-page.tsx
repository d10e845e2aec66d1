import type { ReactElement, ReactNode } from 'react';
import { PageTabs } from '../components/page-tabs.js';
import { Page } from '../components/page.js';

export function CatalogPage({ children }: { children: ReactNode }): ReactElement {
  return (
    <Page title="Catalog" summary="The servers that registries list, scored before you choose one.">
      <PageTabs label="Catalog" tabs={{ '/catalog': 'Search', '/catalog/sources': 'Sources and crawls' }} />
      {children}
    </Page>
  );
}
