import { CALL_FORMATS } from '../core/records/call-formats.js';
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
  ...CALL_FORMATS,
  whenEmpty: 'No calls match.',
};
