import { ocsfOfCall } from '../audit/ocsf.js';
import type { CallRecord } from '../model/calls.js';
import type { RecordFormats } from './formats.js';

export const CALL_FORMATS: RecordFormats<CallRecord> = {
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
};

/** The arguments are set in as the text that was sent, so that large numbers keep their digits. */
function jsonOf({ argumentsText, ...call }: CallRecord): string {
  const args = call.argumentsTruncated ? JSON.stringify(argumentsText) : (argumentsText ?? 'null');
  return `${JSON.stringify(call).slice(0, -1)},"arguments":${args.replaceAll(/[\t\r\n]/g, ' ')}}`;
}
