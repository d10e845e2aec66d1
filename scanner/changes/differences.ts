import { isDeepStrictEqual } from 'node:util';
import type { Listed, NameChanges, SnapshotChanges } from '../../core/model/scan.js';
import { fieldsOf } from '../facts/fields.js';

export interface Snapshot {
  readonly version: string | null;
  /** ISO 8601. */
  readonly takenAt: string;
  readonly listed: Listed;
}

function byName(definitions: readonly unknown[]): Map<string, unknown> {
  return new Map(definitions.map((definition) => [String(fieldsOf(definition).name), definition]));
}

function nameChanges(earlier: readonly unknown[], later: readonly unknown[]): NameChanges {
  const [before, after] = [byName(earlier), byName(later)];
  const names = [...after.keys()].sort();
  return {
    added: names.filter((name) => !before.has(name)),
    removed: [...before.keys()].filter((name) => !after.has(name)).sort(),
    changed: names.filter(
      (name) => before.has(name) && !isDeepStrictEqual(before.get(name), after.get(name)),
    ),
  };
}

/** Null where both define the same. Order makes no difference, nor do resources, which come and go with the data. */
export function changesBetween(from: Snapshot, to: Snapshot): SnapshotChanges | null {
  const tools = nameChanges(from.listed.tools, to.listed.tools);
  const prompts = nameChanges(from.listed.prompts, to.listed.prompts);
  const instructions = from.listed.instructions !== to.listed.instructions;
  const isAlike =
    !instructions && [tools, prompts].every((changes) => Object.values(changes).flat().length === 0);
  if (isAlike) return null;
  return {
    from: { version: from.version, takenAt: from.takenAt },
    to: { version: to.version, takenAt: to.takenAt },
    tools,
    prompts,
    instructions,
  };
}
