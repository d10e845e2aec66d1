/** A `*`, `+` or `{n,}` that is neither escaped nor inside a character class. */
const UNBOUNDED = /[*+]|\{\d+,\}/;
const LITERAL_PARTS = /\\.|\[(?:\\.|[^\\\]])*\]/g;

/**
 * A pattern for any of these phrases in plain text. ` ~3` stands for up to three further words of the same
 * sentence. Unbounded repeats are refused, so the work at each position of a stranger's text has a limit.
 */
export function phrases(...alternatives: readonly string[]): RegExp {
  const source = alternatives
    .join('|')
    .replaceAll(/ ~(\d)/g, (_, count: string) => `(?: [^ ]{0,40}[^ .!?;]){0,${count}}`);
  if (UNBOUNDED.test(source.replaceAll(LITERAL_PARTS, 'x'))) {
    throw new Error(`A phrase repeats without a bound: ${source}`);
  }
  // Unlike \b, these edges also suit a phrase that starts or ends with punctuation.
  return new RegExp(`(?:(?<![a-z0-9])|(?![a-z0-9]))(?:${source})(?:(?![a-z0-9])|(?<![a-z0-9]))`);
}

/** Any one of these words, for use inside a phrase. */
export function oneOf(words: string): string {
  return `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join('|')})`;
}
