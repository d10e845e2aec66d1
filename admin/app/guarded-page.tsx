import { Component, type ReactElement, type ReactNode } from 'react';
import { useGetIdentity } from 'react-admin';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { LoadState } from '../components/load-state.js';
import type { AreaPage } from './area.js';
import { AccessDenied, Broken, Loading } from './fallback-pages.js';
import { admits, type Audience } from './roles.js';
import { useCode } from './use-code.js';

/** Keeps the navigation usable when a page fails. */
class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <Broken /> : this.props.children;
  }
}

interface Props {
  readonly address: string;
  readonly page: AreaPage;
  readonly audience: Audience;
}

export function GuardedPage({ address, page, audience }: Props): ReactElement {
  const code = useCode(address, page.load);
  const { identity, error } = useGetIdentity({
    refetchInterval: ({ state }) => state.data === undefined && LIVE_QUERY_OPTIONS.refetchInterval,
  });
  if (!identity) return error ? <LoadState error={error} /> : <Loading />;
  if (!admits(audience, identity.roles)) return <AccessDenied audience={audience} />;
  if (!code.data) return code.error ? <Broken /> : <Loading />;
  return (
    <Boundary>
      <code.data.Body />
    </Boundary>
  );
}
