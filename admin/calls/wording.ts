import type { CallRecord, Decision, Outcome, PayloadState } from '../../core/model/api.js';
import type { RefusalReason } from '../../core/model/refusals.js';
import type { Status } from '../components/status-chip.js';

const PREVIEW_LENGTH = 120;

export const DECISIONS: Record<Decision, Status> = {
  allowed: { label: 'Allowed', tone: 'success' },
  denied: { label: 'Denied', tone: 'error' },
  pending: { label: 'Pending', tone: 'warning' },
};

export const OUTCOMES: Record<Outcome, Status & { readonly meaning: string }> = {
  ok: { label: 'OK', tone: 'neutral', meaning: 'The server answered.' },
  error: { label: 'Error', tone: 'error', meaning: 'The call was sent, and ended in an error.' },
  cancelled: {
    label: 'Cancelled',
    tone: 'warning',
    meaning: 'It was cancelled after it was sent, so it may have run.',
  },
  unknown: {
    label: 'Unknown',
    tone: 'warning',
    meaning: 'No answer is on record. It may have run, or still be running.',
  },
};

/** What to know of arguments or a result that the record does not hold whole. */
export const PAYLOAD_NOTES: Record<PayloadState, string | null> = {
  whole: null,
  redacted: 'What looked like a credential is hidden.',
  truncated: 'It was longer. This is only its start.',
  erased: 'It has been erased from the record.',
  'not-kept': 'The gateway is set not to keep it.',
};

const REASONS: Record<RefusalReason, string> = {
  'unknown-method': 'No such method',
  'invalid-request': 'Malformed request',
  'unknown-tool': 'No such tool',
  'unknown-prompt': 'No such prompt',
  'unknown-resource': 'No such resource',
  'invalid-arguments': 'Invalid arguments',
  'invalid-state': 'Invalid continuation',
  'definition-changed': 'The tool had changed',
  'missing-capability': 'The client lacks a capability',
  policy: 'Policy forbids it',
  held: 'Held until an admin accepts it',
  'rate-limit': 'Over a rate limit',
  waiting: 'Waiting for a person',
  'consent-used': 'Its consent was already used',
  declined: 'A person refused it',
  expired: 'Consent expired',
  erased: 'Its arguments were erased while it waited',
  cancelled: 'Cancelled before sending',
  overloaded: 'Too many calls at once',
  'not-connected': 'No account was connected',
  unavailable: 'The server was unavailable',
  fault: 'A fault in the gateway',
};

function isKnown(reason: string): reason is RefusalReason {
  return Object.hasOwn(REASONS, reason);
}

/** Why it was denied, or who let it through. A code that another version recorded shows as it is. */
export function groundsOf({
  reason,
  confirmedBy = null,
  approvedBy = [],
}: Pick<CallRecord, 'reason'> & Partial<CallRecord>): string | null {
  if (reason !== null) return isKnown(reason) ? REASONS[reason] : reason;
  if (approvedBy.length > 0) return `Approved by ${approvedBy.join(', ')}`;
  return confirmedBy === null ? null : `Confirmed by ${confirmedBy}`;
}

export function subjectOf(call: Pick<CallRecord, 'tool' | 'target' | 'method'>): string {
  return call.tool ?? call.target ?? call.method;
}

export function durationOf({ durationMs }: Pick<CallRecord, 'durationMs'>): string | null {
  if (durationMs === null) return null;
  if (durationMs < 1) return '<1 ms';
  return durationMs < 1000 ? `${Math.round(durationMs)} ms` : `${(durationMs / 1000).toFixed(1)} s`;
}

/** The start of a call's arguments, without the punctuation that a glance does not need. */
export function previewOf({ argumentsText }: Pick<CallRecord, 'argumentsText'>): string {
  const bare = (argumentsText ?? '').replace(/^\{(.*)\}$/s, '$1');
  // Whole strings are matched, so that nothing inside a value is taken for a key.
  const plain = bare
    .slice(0, PREVIEW_LENGTH)
    .replace(/"((?:[^"\\]|\\.)*)"(:?)|,/g, (whole, text?: string, colon?: string) =>
      colon ? `${text}: ` : whole === ',' ? ', ' : whole,
    );
  return bare.length > PREVIEW_LENGTH ? `${plain}…` : plain;
}
