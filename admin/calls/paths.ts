import type { CallRecord } from '../../core/model/api.js';

export function callsPath(filter: Readonly<Record<string, string>>): string {
  return `/calls?${new URLSearchParams({ filter: JSON.stringify(filter) })}`;
}

export function callPath(call: CallRecord): string {
  return `/calls/${encodeURIComponent(call.id)}/show`;
}
