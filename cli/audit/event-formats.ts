import { ocsfOfEvent } from '../../core/audit/ocsf.js';
import type { EventRecord } from '../../core/model/audit.js';
import { shorten } from '../../core/text/printable.js';
import { shortTime } from '../output.js';
import type { Layout } from './print-records.js';

export const EVENT_LAYOUT: Layout<EventRecord> = {
  table: {
    EVENT: ({ position }) => position,
    TIME: ({ time }) => shortTime(time),
    ACTION: ({ action }) => action,
    USER: ({ actor }) => actor,
    SERVER: ({ server, serverId }) => server ?? serverId?.slice(0, 8),
    DETAILS: ({ details }) => shorten(summaryOf(details), 90),
  },
  csvColumns: ['position', 'time', 'action', 'actor', 'actorId', 'server', 'serverId', 'callId', 'details'],
  csvRow: (event) => ({ ...event, details: JSON.stringify(event.details) }),
  json: (event) => JSON.stringify(event),
  ocsf: (event) => ocsfOfEvent(event),
  whenEmpty: 'No events match.',
};

function summaryOf({ change: _id, ...details }: EventRecord['details']): string {
  return Object.entries(details)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(' ');
}
