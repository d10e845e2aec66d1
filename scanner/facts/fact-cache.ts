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

const MAX_IN_MEMORY = 500;

/** Lasts as long as the process, for look-ups with no database. The oldest answer makes way. */
export function cacheInMemory(): FactCache {
  const sightings = new Map<string, Sighting<object>>();
  return {
    get: async (key) => sightings.get(key),
    async set(key, sighting) {
      sightings.delete(key);
      sightings.set(key, sighting);
      const [oldest = key] = sightings.keys();
      if (sightings.size > MAX_IN_MEMORY) sightings.delete(oldest);
    },
  };
}
