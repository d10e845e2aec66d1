import { CALL_FORMATS } from '../core/records/call-formats.js';
import type { CallRecord, CallWithResult } from '../core/model/calls.js';
import { printable, shorten } from '../core/text/printable.js';
import type { Layout } from './audit/print-records.js';
import { shortTime } from './output.js';

const ABSENT: Partial<Record<CallRecord['argumentsState'], string>> = {
  erased: '(erased)',
  'not-kept': '(not kept)',
};

export const CALL_LAYOUT: Layout<CallRecord> = {
  table: {
    ID: ({ id }) => id,
    TIME: ({ time }) => shortTime(time),
    USER: ({ actor }) => actor,
    SERVER: ({ server }) => server,
    CALL: ({ tool, method, target }) => shorten(tool ?? `${method} ${target ?? ''}`.trim(), 48),
    DECISION: ({ decision }) => decision,
    WHY: whyOf,
    OUTCOME: ({ outcome }) => outcome,
    ARGUMENTS: ({ argumentsText, argumentsState }) =>
      argumentsText === null ? ABSENT[argumentsState] : shorten(argumentsText, 60),
  },
  ...CALL_FORMATS,
  whenEmpty: 'No calls match.',
};

function whyOf({ reason, rules, confirmedBy, approvedBy }: CallRecord): string {
  return [
    ...rules,
    reason === 'policy' && rules.length > 0 ? null : reason,
    confirmedBy && 'confirmed',
    approvedBy.length > 0 && `approved by ${approvedBy.join(' and ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

function payloadOf(text: string | null, state: CallWithResult['resultState']): string | undefined {
  if (state === null) return undefined;
  if (text === null) return ABSENT[state];
  return state === 'whole' ? text : `(${state}) ${text}`;
}

export function describeCall(call: CallWithResult): string {
  const { outcome, durationMs } = call;
  const facts: [label: string, value: string | number | null | undefined][] = [
    ['Call', call.id],
    ['Time', call.time],
    ['User', call.actor],
    ['Client', call.client],
    ['Session', call.session],
    ['Server', call.server],
    ['Request', `${call.method} ${call.tool ?? call.target ?? ''}`.trim()],
    ['Decision', call.decision],
    ['Why', whyOf(call)],
    ['Policy', call.policyVersion && `version ${call.policyVersion}`],
    ['Monitored', call.monitored.join(', ')],
    ['Confirmed by', call.confirmedBy],
    ['Approval', call.approvalId],
    ['Outcome', durationMs === null ? outcome : `${outcome}, after ${durationMs} ms`],
    ['Definition', call.fingerprint],
    ['Source', call.sourceDigest],
    ['Safety', call.safetyScore],
    ['Trace', call.traceId],
    ['Events', call.events.join(', ')],
    ['Arguments', payloadOf(call.argumentsText, call.argumentsState)],
    ['Result', payloadOf(call.resultText, call.resultState)],
  ];
  return facts
    .filter(([, value]) => (value ?? '') !== '')
    .map(([label, value]) => `${label.padEnd(14)}${printable(String(value))}`)
    .join('\n');
}
