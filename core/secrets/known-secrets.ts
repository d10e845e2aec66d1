import { ChangingSecrets, MIN_CHANGING_LENGTH } from './changing-secrets.js';

export const REDACTED = '[redacted]';

/** Anything shorter turns up in ordinary text, and hiding it there would only give it away. */
const MIN_LENGTH = 6;

/** Every secret value that this gateway has held since it started, so that none is written anywhere. */
export class KnownSecrets {
  /** Longest first, so that a secret which contains another is hidden whole. */
  private spellings: string[] = [];
  private readonly changing = new ChangingSecrets();

  add(value: string): void {
    const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
    // Logs are redacted a line at a time, and a private key spans many.
    const lines = value.split(/\r?\n/).map((line) => line.trim());
    const added = [...forms, ...lines].filter((form) => form.length >= MIN_LENGTH);
    this.spellings = [...new Set([...this.spellings, ...added])].sort((a, b) => b.length - a.length);
  }

  /** For tokens that are replaced again and again. A holder's oldest are forgotten. */
  hold(holder: string, values: readonly string[]): void {
    for (const value of values) if (value.length < MIN_CHANGING_LENGTH) this.add(value);
    this.changing.hold(
      holder,
      values.filter(({ length }) => length >= MIN_CHANGING_LENGTH),
    );
  }

  get isEmpty(): boolean {
    return this.spellings.length === 0 && this.changing.isEmpty;
  }

  redact(text: string): string {
    let clean = text;
    for (const token of this.changing.candidatesIn(text)) clean = clean.replaceAll(token, REDACTED);
    for (const spelling of this.spellings) clean = clean.replaceAll(spelling, REDACTED);
    return clean;
  }
}
