import type { Json } from '../../core/json/value.js';
import { walkDefinition } from './text/walk.js';

/**
 * What each kind of piece costs on average, fitted by least squares to the o200k_base tokenizer on real
 * manifests. A real tokenizer needs a large vocabulary in memory, and is exact for one family of models only.
 */
const PIECES: readonly (readonly [piece: RegExp, tokens: number])[] = [
  [/[A-Z]?[a-z]{1,12}|[A-Z]{1,4}/g, 1.04],
  [/\d{1,3}/g, 1.57],
  [/[!-/:-@[-`{-~]{1,3}/g, 0.76],
  [/[\n\t]| {2,16}/g, 1.2],
  // Cyrillic, which was measured apart; accented letters and other alphabets; ideographs and emoji.
  [/[\u0400-\u04ff]/g, 0.28],
  [/[\u0080-\u03ff\u0500-\u2e7f]/g, 0.41],
  [/[\u2e80-\uffff]/g, 0.68],
];

/** The quotes, colon, comma and brackets around a value. */
const PER_VALUE = 1.67;

/** An estimate of the tokens in a definition written as compact JSON, icons aside. */
export function estimateTokens(definition: Json | undefined): number {
  const strings: string[] = [];
  let values = 0;
  for (const { key, value } of walkDefinition(definition)) {
    values++;
    if (typeof key === 'string') strings.push(key);
    if (typeof value === 'string') strings.push(value);
  }
  // NUL belongs to no piece, so it keeps the strings apart and costs nothing.
  const text = strings.join('\0');
  return Math.round(
    PIECES.reduce(
      (sum, [piece, tokens]) => sum + (text.match(piece)?.length ?? 0) * tokens,
      values * PER_VALUE,
    ),
  );
}
