import { Component, Suspense, type ReactElement, type ReactNode } from 'react';
import { useGetIdentity } from 'react-admin';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { LoadState } from '../components/load-state.js';
import type { AreaPage } from './area.js';
import { AccessDenied, Broken, Loading } from './fallback-pages.js';
import { admits, type Audience } from './roles.js';

/** Keeps the navigation usable when a page fails, as it does when an upgrade has replaced its file. */
class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <Broken /> : this.props.children;
  }
}

export function GuardedPage({ page, audience }: { page: AreaPage; audience: Audience }): ReactElement {
  const { identity, error } = useGetIdentity({
    refetchInterval: ({ state }) => state.data === undefined && LIVE_QUERY_OPTIONS.refetchInterval,
  });
  if (!identity) return error ? <LoadState error={error} /> : <Loading />;
  if (!admits(audience, identity.roles)) return <AccessDenied audience={audience} />;
  return (
    <Boundary>
      <Suspense fallback={<Loading />}>
        <page.Component />
      </Suspense>
    </Boundary>
  );
}
