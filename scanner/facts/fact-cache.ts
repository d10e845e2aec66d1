export interface Sighting<Facts> {
  readonly facts: Facts;
  /** ISO 8601. */
  readonly seenAt: string;
}

/** The last answer to each question, as plain JSON. */
export interface FactCache {
  get(key: string): Promise<Sighting<object> | undefined>;
  set(key: string, sighting: Sighting<object>): Promise<unknown>;
}

/** Lasts as long as the process, for a scan with no database. */
export function cacheInMemory(): FactCache {
  const sightings = new Map<string, Sighting<object>>();
  return {
    get: async (key) => sightings.get(key),
    set: async (key, sighting) => sightings.set(key, sighting),
  };
}
