import type { Alert } from '../../core/model/alerts.js';
import { revealHidden } from '../components/hidden-characters.js';
import type { Status } from '../components/status-chip.js';

export const STATUSES: Record<Alert['status'], Status> = {
  open: { label: 'Open', tone: 'warning' },
  accepted: { label: 'Accepted', tone: 'success' },
  dismissed: { label: 'Dismissed', tone: 'neutral' },
  superseded: { label: 'Superseded', tone: 'neutral' },
};

export const KINDS: Record<Alert['kind'], string> = {
  'tool-changed': 'New or changed definition',
  'tool-flagged': 'Flagged by the description scan',
  'score-fell': 'Fell into a lower band',
  'server-deprecated': 'Deprecated in its registry',
  'server-deleted': 'Deleted from its registry',
  'server-update': 'A newer version is out',
};

export function titleOf({ kind, subject, tool }: Alert): string {
  if (subject === null) return kind === 'score-fell' ? 'Safety score' : 'Catalog listing';
  return tool === null ? 'Instructions' : revealHidden(tool);
}

export function meaningOf({ kind, status, subject, resolvedBy }: Alert): string {
  const admin = resolvedBy ?? 'An admin';
  if (subject === null) {
    if (status !== 'open') return `${admin} closed this alert.`;
    return kind === 'score-fell'
      ? 'Policy already judges calls by the new score. Dismissing this alert changes nothing else.'
      : 'The server runs as before. You can upgrade, disable or remove it on its page.';
  }
  const meanings: Record<Alert['status'], string> = {
    open: 'Clients cannot see or use this definition until an admin accepts it. The rest of the server keeps working.',
    accepted: `${admin} accepted this definition, so it is no longer held.`,
    dismissed: `${admin} chose to keep holding this definition. It can still be accepted.`,
    superseded: 'The server has changed this definition again since. See its newer alerts.',
  };
  return meanings[status];
}
