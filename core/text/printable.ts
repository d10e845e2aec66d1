/** Controls, and the invisible characters that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Text on one line with nothing that a terminal would obey or a reader would miss. In JSON it stays valid JSON. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (found) =>
    found
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** Someone else's name for something, fit to stand inside one of our sentences. */
export function quoted(text: string): string {
  return `"${printable(shorten(text, 200))}"`;
}

/** PostgreSQL refuses NUL and lone surrogates, and one such value would fail a whole batch. */
export function storable(text: string): string {
  const wellFormed = text.toWellFormed();
  return wellFormed.includes('\0') ? wellFormed.replaceAll('\0', '\uFFFD') : wellFormed;
}
