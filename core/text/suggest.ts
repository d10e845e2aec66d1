import { distance } from 'fastest-levenshtein';
import { quoted } from './printable.js';

/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const simplify = (text: string): string => text.toLowerCase().replaceAll(/[-_]/g, '');
  const typed = simplify(word.slice(0, 100));
  const ranked = candidates
    .map((candidate) => {
      const known = simplify(candidate);
      const overlaps =
        Math.min(typed.length, known.length) >= 3 && (typed.includes(known) || known.includes(typed));
      return { candidate, edits: Math.min(distance(typed, known), overlaps ? 2 : Infinity) };
    })
    .filter(({ edits }) => edits <= Math.max(2, typed.length / 3) && edits < typed.length)
    .sort((a, b) => a.edits - b.edits);
  return ranked[0]?.candidate;
}

/** A question to put after a sentence that says `word` is unknown, or nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? '' : ` Did you mean ${quoted(meant)}?`;
}
