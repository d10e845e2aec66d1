import type { ServerState, ServerStatus } from '../../core/model/api.js';
import type { Protection, SandboxKind } from '../../core/model/sandbox.js';
import type { SafetyBand, SafetyFlagId } from '../../core/model/scores.js';
import type { SourceKind } from '../../core/model/server.js';
import type { Status } from '../components/status-chip.js';

export const STATES: Record<ServerState, Status> = {
  installing: { label: 'Installing', tone: 'info' },
  starting: { label: 'Starting', tone: 'info' },
  unconnected: { label: 'Not connected', tone: 'warning' },
  disabled: { label: 'Not enabled', tone: 'neutral' },
  ready: { label: 'Ready', tone: 'success' },
  failed: { label: 'Failed', tone: 'error' },
};

export function hasListed({ state }: ServerStatus): boolean {
  return state === 'ready' || state === 'disabled';
}

export const BANDS = {
  safe: { label: 'Safe', tone: 'success' },
  caution: { label: 'Caution', tone: 'warning' },
  risk: { label: 'Risk', tone: 'error' },
  unscored: { label: 'Unscored', tone: 'neutral' },
} as const satisfies Record<SafetyBand, Status>;

export const SOURCES: Record<SourceKind, string> = {
  npm: 'npm package',
  pypi: 'PyPI package',
  image: 'Container image',
  command: 'Command',
  url: 'Remote server',
};

const SANDBOXES: Record<SandboxKind, string> = {
  docker: 'Container',
  namespaces: 'Namespaces',
  none: 'Unconfined',
};

export function sandboxOf({ sandbox, source }: ServerStatus): string {
  if (sandbox !== null) return SANDBOXES[sandbox];
  return source.kind === 'url' ? 'Runs elsewhere' : 'None chosen';
}

export const FLAGS: Record<SafetyFlagId, string> = {
  deprecated: 'Deprecated',
  'install-script-risk': 'Risky install script',
  archived: 'Archived repository',
  abandoned: 'Abandoned',
  'possible-typosquat': 'Possible typosquat',
  'no-repository': 'No repository',
  stale: 'Stale',
  'no-license': 'No licence',
  'no-install-command': 'No way to run it',
  'unverified-publisher': 'Unverified publisher',
  'low-adoption': 'Low adoption',
};

export const PROTECTIONS: Record<Protection, string> = {
  files: 'Your files hidden, except mounts',
  network: 'Network closed, except listed hosts',
  environment: 'Your environment hidden',
  'non-root': 'Not run as root',
  'read-only-root': 'Read-only system files',
  'no-capabilities': 'No Linux capabilities',
  'no-new-privileges': 'Cannot gain privileges',
  seccomp: 'System calls filtered',
  'memory-limit': 'Memory limit',
  'cpu-limit': 'CPU limit',
  'process-limit': 'Process limit',
  'scratch-limit': 'Scratch space limit',
};
