import type { Approval, ApprovalStatus } from '../../core/model/consent.js';
import type { Status } from '../components/status-chip.js';

export const STATUSES: Record<ApprovalStatus, Status> = {
  pending: { label: 'Waiting', tone: 'warning' },
  granted: { label: 'Granted', tone: 'success' },
  spent: { label: 'Used', tone: 'success' },
  refused: { label: 'Refused', tone: 'error' },
  expired: { label: 'Expired', tone: 'neutral' },
};

/** Completes "It waits for …". */
export function awaitedBy({ effect, actor, rules }: Approval): string {
  if (effect === 'confirm') return `confirmation by ${actor}`;
  const people = rules.map(({ approvers }) =>
    approvers ? `a second person in ${approvers.join(' or ')}` : 'a second person who is an approver',
  );
  return [...new Set(people)].join(' and ');
}

export function meaningOf(approval: Approval): string {
  const meanings: Record<ApprovalStatus, string> = {
    pending: `This call has not run. It waits for ${awaitedBy(approval)}.`,
    granted: `${approval.actor} can now make this call, with these arguments. If the client has stopped waiting, ask it to try again.`,
    spent: 'The call was let through, and this grant is used up.',
    refused: 'The call was refused, and did not run.',
    expired: 'Time ran out, and the call did not run. Making it again starts a new request.',
  };
  return meanings[approval.status];
}
