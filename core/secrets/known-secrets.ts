export const REDACTED = '[redacted]';

/** Anything shorter turns up in ordinary text, and hiding it there would only give it away. */
const MIN_LENGTH = 6;

/** Every secret value that this gateway has held since it started, so that none is written anywhere. */
export class KnownSecrets {
  /** Longest first, so that a secret which contains another is hidden whole. */
  private spellings: string[] = [];

  add(value: string): void {
    const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
    // Logs are redacted a line at a time, and a private key spans many.
    const lines = value.split(/\r?\n/).map((line) => line.trim());
    const added = [...forms, ...lines].filter((form) => form.length >= MIN_LENGTH);
    this.spellings = [...new Set([...this.spellings, ...added])].sort((a, b) => b.length - a.length);
  }

  get isEmpty(): boolean {
    return this.spellings.length === 0;
  }

  redact(text: string): string {
    let clean = text;
    for (const spelling of this.spellings) clean = clean.replaceAll(spelling, REDACTED);
    return clean;
  }
}
