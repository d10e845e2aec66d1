import { quoted } from '../core/text/printable.js';
import type { AdminApi } from './admin-api.js';
import { note } from './output.js';

/** A client would show a mistyped name only as a failed connection. It may be still to come, so this is no error. */
export async function warnOfUnknown(
  api: AdminApi,
  kind: 'server' | 'toolset',
  names: readonly string[],
): Promise<void> {
  if (names.length === 0) return;
  // Only admins and auditors may ask, and the command does not depend on the answer.
  const known = await api.get<{ name: string }[]>(`/${kind}s`).catch(() => undefined);
  for (const name of names) {
    if (known?.every((each) => each.name !== name))
      note(`Warning: There is no ${kind} named ${quoted(name)} yet. See: gatehouse ${kind} list`);
  }
}
