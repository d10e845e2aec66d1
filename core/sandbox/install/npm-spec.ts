export interface NpmSpec {
  readonly name: string;
  /** A version, a range or a tag. `latest` where none was given. */
  readonly range: string;
}

export function parseNpmSpec(reference: string): NpmSpec {
  // An "@" in first place opens a scope.
  const separator = reference.indexOf('@', 1);
  if (separator === -1) return { name: reference, range: 'latest' };
  return { name: reference.slice(0, separator), range: reference.slice(separator + 1).trim() || 'latest' };
}
