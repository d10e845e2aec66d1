import { ocsfOfCall } from '../core/audit/ocsf.js';
import type { CallRecord } from '../core/model/calls.js';
import { shorten } from '../core/text/printable.js';
import type { Layout } from './audit/print-records.js';
import { shortTime } from './output.js';

const ABSENT: Partial<Record<CallRecord['argumentsState'], string>> = {
  erased: '(erased)',
  'not-kept': '(not kept)',
};

export const CALL_LAYOUT: Layout<CallRecord> = {
  table: {
    TIME: ({ time }) => shortTime(time),
    USER: ({ actor }) => actor,
    SERVER: ({ server }) => server,
    CALL: ({ tool, method, target }) => shorten(tool ?? `${method} ${target ?? ''}`.trim(), 48),
    DECISION: ({ decision }) => decision,
    WHY: ({ reason, rules, confirmedBy, approvedBy }) =>
      [
        ...rules,
        reason === 'policy' && rules.length > 0 ? null : reason,
        confirmedBy && 'confirmed',
        approvedBy.length > 0 && `approved by ${approvedBy.join(' and ')}`,
      ]
        .filter(Boolean)
        .join(', '),
    OUTCOME: ({ outcome }) => outcome,
    ARGUMENTS: ({ argumentsText, argumentsState }) =>
      argumentsText === null ? ABSENT[argumentsState] : shorten(argumentsText, 60),
  },
  csvColumns: [
    'id',
    'time',
    'actor',
    'client',
    'session',
    'method',
    'server',
    'tool',
    'target',
    'decision',
    'reason',
    'rules',
    'effect',
    'policyVersion',
    'monitored',
    'confirmedBy',
    'approvedBy',
    'approvalId',
    'fingerprint',
    'sourceDigest',
    'safetyScore',
    'traceId',
    'outcome',
    'durationMs',
    'argumentsBytes',
    'resultBytes',
    'argumentsState',
    'arguments',
  ],
  csvRow: (call) => ({
    ...call,
    rules: call.rules.join(' '),
    monitored: call.monitored.join(' '),
    approvedBy: call.approvedBy.join(' '),
    arguments: call.argumentsText,
  }),
  json: jsonOf,
  ocsf: ocsfOfCall,
  whenEmpty: 'No calls match.',
};

/** The arguments are set in as the text that was sent, so that large numbers keep their digits. */
function jsonOf({ argumentsText, ...call }: CallRecord): string {
  const args = call.argumentsTruncated ? JSON.stringify(argumentsText) : (argumentsText ?? 'null');
  return `${JSON.stringify(call).slice(0, -1)},"arguments":${args.replaceAll(/[\t\r\n]/g, ' ')}}`;
}
