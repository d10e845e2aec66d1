export const NEWEST_SCHEMA_DATE = '2025-12-11';

const PUBLISHED_DATES = [
  '2025-07-09',
  '2025-09-16',
  '2025-09-29',
  '2025-10-11',
  '2025-10-17',
  NEWEST_SCHEMA_DATE,
];

/** What differs between the published schemas, as far as reading goes. */
export interface Dialect {
  readonly snakeCase: boolean;
  /** A package must have a version, and may have no member that the schema does not know. */
  readonly closedPackages: boolean;
  readonly webUrlsOnly: boolean;
}

export function schemaUrl(date: string): string {
  return `https://static.modelcontextprotocol.io/schemas/${date}/server.schema.json`;
}

export function schemaDateOf(schema: unknown): string | null {
  const address = typeof schema === 'string' ? schema.split('#')[0] : undefined;
  return PUBLISHED_DATES.find((date) => schemaUrl(date) === address) ?? null;
}

export function dialectOf(date: string): Dialect {
  return {
    snakeCase: date < '2025-09-16',
    closedPackages: date < '2025-10-11',
    webUrlsOnly: date >= '2025-12-11',
  };
}
