import type { CallRecord, Decision, Outcome } from '../../core/model/api.js';
import type { Status } from '../components/status-chip.js';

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

const REASONS = new Map([
  ['policy', 'Policy forbids it'],
  ['declined', 'The user declined'],
  ['cannot-confirm', 'The client could not ask'],
  ['cancelled', 'Cancelled before sending'],
  ['unknown-method', 'No such method'],
  ['unknown-tool', 'No such tool'],
  ['unknown-prompt', 'No such prompt'],
  ['unknown-resource', 'No such resource'],
  ['invalid-request', 'Malformed request'],
  ['invalid-arguments', 'Invalid arguments'],
  ['invalid-state', 'Invalid continuation'],
  ['definition-changed', 'The tool had changed'],
  ['missing-capability', 'The client lacks a capability'],
  ['overloaded', 'Too many calls at once'],
  ['unavailable', 'The server was unavailable'],
  ['fault', 'A fault in the gateway'],
]);

/** Why it was denied, or who let it through. A code with no wording here shows as it is. */
export function groundsOf({ reason, confirmedBy }: CallRecord): string | null {
  if (reason !== null) return REASONS.get(reason) ?? reason;
  return confirmedBy === null ? null : `Confirmed by ${confirmedBy}`;
}

export function subjectOf(call: CallRecord): string {
  return call.tool ?? call.target ?? call.method;
}

export function durationOf({ durationMs }: CallRecord): string | null {
  if (durationMs === null) return null;
  if (durationMs < 1) return '<1 ms';
  return durationMs < 1000 ? `${Math.round(durationMs)} ms` : `${(durationMs / 1000).toFixed(1)} s`;
}
