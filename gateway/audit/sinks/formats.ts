import { asciiJson } from '../../../core/audit/bundle.js';
import { isWarning, ocsfOfEvent } from '../../../core/audit/ocsf.js';
import { PRODUCT } from '../../../core/config/product.js';
import type { EventRecord, SinkSettings } from '../../../core/model/audit.js';
import type { Body } from './http.js';

/** OpenTelemetry's numbers for these severities. */
const SEVERITY = {
  info: { severityNumber: 9, severityText: 'INFO' },
  warning: { severityNumber: 13, severityText: 'WARN' },
};

export interface Message {
  readonly event: EventRecord;
  /** In ASCII, on one line. */
  readonly json: string;
  readonly isWarning: boolean;
}

/** `log` and `position` together name an event, so that a receiver can drop what it gets twice. */
export function messageOf(event: EventRecord, log: string, format: SinkSettings['format']): Message {
  const value = format === 'ocsf' ? ocsfOfEvent(event, log) : { log, ...event };
  return { event, json: asciiJson(JSON.stringify(value)), isWarning: isWarning(event.action) };
}

export const HTTP_BODIES = { webhook: jsonLines, splunk: splunkEvents, otlp: otlpLogs };

function jsonLines(messages: readonly Message[]): Body {
  return { type: 'application/x-ndjson', text: messages.map(({ json }) => `${json}\n`).join('') };
}

/** The HTTP Event Collector takes a batch as objects one after another. */
function splunkEvents(messages: readonly Message[]): Body {
  const wrap = ({ event, json }: Message): string =>
    `{"time":${Date.parse(event.time) / 1000},"source":"gatehouse","sourcetype":"gatehouse:audit","event":${json}}\n`;
  return { type: 'application/json', text: messages.map(wrap).join('') };
}

/** OTLP/HTTP in its JSON encoding, where 64-bit integers are strings and ids are hex. */
function otlpLogs(messages: readonly Message[]): Body {
  const logRecords = messages.map(({ event, json, isWarning }) => {
    const { traceId } = event.details;
    return {
      timeUnixNano: `${Date.parse(event.time)}000000`,
      ...SEVERITY[isWarning ? 'warning' : 'info'],
      eventName: `gatehouse.${event.action}`,
      traceId: typeof traceId === 'string' && /^[\da-f]{32}$/.test(traceId) ? traceId : undefined,
      body: { stringValue: json },
      attributes: [
        { key: 'gatehouse.position', value: { intValue: String(event.position) } },
        ...attributesOf({
          'gatehouse.action': event.action,
          'gatehouse.server': event.server,
          'user.name': event.actor,
        }),
      ],
    };
  });
  const resource = {
    attributes: attributesOf({ 'service.name': 'gatehouse', 'service.version': PRODUCT.version }),
  };
  const resourceLogs = [{ resource, scopeLogs: [{ scope: { name: 'gatehouse.audit' }, logRecords }] }];
  return { type: 'application/json', text: JSON.stringify({ resourceLogs }) };
}

function attributesOf(values: Readonly<Record<string, string | null>>): object[] {
  return Object.entries(values).flatMap(([key, text]) =>
    text === null ? [] : [{ key, value: { stringValue: text.toWellFormed() } }],
  );
}
