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
};

export function titleOf({ subject, tool }: Alert): string {
  if (subject === null) return 'Safety score';
  return tool === null ? 'Instructions' : revealHidden(tool);
}

export function meaningOf({ status, subject, resolvedBy }: Alert): string {
  const admin = resolvedBy ?? 'An admin';
  if (subject === null) {
    return status === 'open'
      ? 'Policy already judges calls by the new score. Dismissing this alert changes nothing else.'
      : `${admin} closed this alert.`;
  }
  const meanings: Record<Alert['status'], string> = {
    open: 'Clients cannot see or use this definition until an admin accepts it. The rest of the server keeps working.',
    accepted: `${admin} accepted this definition, so it is no longer held.`,
    dismissed: `${admin} chose to keep holding this definition. It can still be accepted.`,
    superseded: 'The server has changed this definition again since. See its newer alerts.',
  };
  return meanings[status];
}
