import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import { LintSection } from './lint-section.js';
import { ToolsSection } from './tools-section.js';
import { useScan } from './use-scan.js';

export function ToolsTab({ server }: { server: ServerStatus }): ReactElement {
  const lint = useScan(server.name).data?.lint;
  return (
    <>
      <ToolsSection name={server.name} costs={lint?.tools} />
      {lint && <LintSection lint={lint} />}
    </>
  );
}
