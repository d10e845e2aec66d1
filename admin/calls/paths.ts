import type { CallRecord } from '../../core/model/api.js';
import { withQuery } from '../api/request.js';

type Filter = Readonly<Record<string, string>>;

export function callsPath(filter: Filter): string {
  return withQuery('/calls', { filter: JSON.stringify(filter) });
}

export function eventsPath(filter: Filter): string {
  return withQuery('/calls/events', { filter: JSON.stringify(filter) });
}

export function callPath({ id }: Pick<CallRecord, 'id'>): string {
  return `/calls/${encodeURIComponent(id)}/show`;
}

export function sessionPath(id: string): string {
  return withQuery('/calls/session', { id });
}

/** For a link that downloads. The browser streams the file to disk, however large it is. */
export function downloadUrl(...pathAndQuery: Parameters<typeof withQuery>): string {
  return `/api/v1/${withQuery(...pathAndQuery)}`;
}
