import { setImmediate as nextTurn } from 'node:timers/promises';
import { remembered } from '../../../core/async/remembered.js';
import type { Definition } from '../../servers/definition.js';
import type { Ranking } from './ranking.js';

/** A definition that no search has needed for this long has probably been replaced. */
const UNUSED_MS = 3_600_000;
/** Indexing gives way to other requests this often. */
const SLICE_MS = 10;

export interface Candidate {
  readonly server: { readonly name: string };
  readonly shown: Definition;
}

interface Entry {
  readonly id: string;
  usedAt: number;
  isIndexed: boolean;
}

/**
 * One index for all callers and toolsets, filled as searches need it. An entry stands for a text, so the many
 * instances of a server share theirs. It answers only with the candidates that it is given.
 */
export class ToolIndex {
  private ranking: Promise<Ranking> | undefined;
  private readonly entries = new Map<string, Entry>();
  private readonly entryOf = new WeakMap<Definition, Entry>();

  /** The candidates that match, best first. */
  async rank<T extends Candidate>(query: string, candidates: readonly T[]): Promise<T[]> {
    const ranking = await (this.ranking ??= import('./ranking.js').then(({ Ranking }) => new Ranking()));
    const byId = new Map<string, T>();
    let sliceBegan = performance.now();
    let hasGrown = false;
    for (const candidate of candidates) {
      const entry = this.entryFor(candidate);
      entry.usedAt = sliceBegan;
      byId.set(entry.id, candidate);
      if (entry.isIndexed) continue;
      ranking.add(entry.id, candidate.server.name, candidate.shown.raw);
      this.entries.set(entry.id, entry);
      entry.isIndexed = hasGrown = true;
      if (performance.now() - sliceBegan < SLICE_MS) continue;
      await nextTurn();
      sliceBegan = performance.now();
    }
    if (hasGrown) this.dropUnused(ranking);
    return ranking.rank(query).flatMap((id) => byId.get(id) ?? []);
  }

  private entryFor({ server, shown }: Candidate): Entry {
    if (this.entryOf.get(shown)?.isIndexed === false) this.entryOf.delete(shown);
    return remembered(this.entryOf, shown, () => {
      const id = `${server.name} ${shown.fingerprint}`;
      return this.entries.get(id) ?? { id, usedAt: 0, isIndexed: false };
    });
  }

  private dropUnused(ranking: Ranking): void {
    const cutoff = performance.now() - UNUSED_MS;
    for (const entry of this.entries.values()) {
      if (entry.usedAt >= cutoff) continue;
      ranking.discard(entry.id);
      this.entries.delete(entry.id);
      entry.isIndexed = false;
    }
  }
}
