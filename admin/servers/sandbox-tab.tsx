import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import { HostsSection } from './hosts-section.js';
import { SandboxSection } from './sandbox-section.js';

export function SandboxTab({ server }: { server: ServerStatus }): ReactElement {
  return (
    <>
      <SandboxSection server={server} />
      {server.sandbox !== null && server.sandbox !== 'none' && <HostsSection server={server} />}
    </>
  );
}
