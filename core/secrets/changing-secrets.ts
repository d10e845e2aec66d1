/** A text is sampled at this stride, in pieces of this length. */
const PIECE = 8;
/** Wherever a value this long stands in a text, its end covers one whole sample. */
export const MIN_CHANGING_LENGTH = 2 * PIECE - 1;
/** A replaced token often stays valid for a while, so each holder's last few are kept. */
const KEPT_PER_HOLDER = 6;

/**
 * Tokens that are replaced every hour, for thousands of users. Finding them in a text costs the same
 * however many there are, and those that are long gone are forgotten.
 */
export class ChangingSecrets {
  private readonly byHolder = new Map<string, readonly string[]>();
  /** Indexed by their ends, since signed tokens all begin alike. */
  private readonly byPiece = new Map<string, string[]>();

  get isEmpty(): boolean {
    return this.byHolder.size === 0;
  }

  hold(holder: string, values: readonly string[]): void {
    const before = this.byHolder.get(holder) ?? [];
    const after = [...new Set([...values, ...before])].slice(0, KEPT_PER_HOLDER);
    this.byHolder.set(holder, after);
    for (const value of before) this.unindex(value);
    for (const value of after)
      for (const piece of piecesOf(value))
        this.byPiece.set(piece, [...(this.byPiece.get(piece) ?? []), value]);
  }

  /** Every value that `text` holds, and perhaps some that it only resembles. */
  candidatesIn(text: string): string[] {
    if (this.isEmpty) return [];
    const found = new Set<string>();
    for (let at = 0; at + PIECE <= text.length; at += PIECE)
      for (const value of this.byPiece.get(text.slice(at, at + PIECE)) ?? []) found.add(value);
    return [...found];
  }

  private unindex(value: string): void {
    for (const piece of piecesOf(value)) {
      const values = this.byPiece.get(piece) ?? [];
      values.splice(values.indexOf(value), 1);
      if (values.length === 0) this.byPiece.delete(piece);
    }
  }
}

function piecesOf(value: string): string[] {
  const end = value.slice(-MIN_CHANGING_LENGTH);
  return Array.from({ length: PIECE }, (_, offset) => end.slice(offset, offset + PIECE));
}
