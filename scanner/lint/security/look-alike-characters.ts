import { withLatinLetters } from '../text/look-alikes.js';
import { codePointOf, isAscii } from '../text/plain.js';
import type { SecurityRule } from './rule.js';

const WORD = /\p{L}{3,64}/gu;

/** Latin letters mixed with their twins, and nothing else. A Russian or Greek word has letters of its own. */
function isDisguised(word: string): boolean {
  return /[a-z]/i.test(word) && passesForAscii(word);
}

function passesForAscii(text: string): boolean {
  return (
    !isAscii(text) &&
    isAscii(withLatinLetters(text.replaceAll(/\P{ASCII}/gu, (one) => one.normalize('NFKC'))))
  );
}

export const lookAlikeCharacters: SecurityRule = {
  id: 'look-alike-characters',
  reason: 'Letters from another alphabet let a name pass for a trusted one, and slip words past filters.',
  fix: 'Retype the word in one alphabet.',
  check({ raw, isName }) {
    if (isAscii(raw)) return undefined;
    const evidence = isName && passesForAscii(raw) ? raw : raw.match(WORD)?.find(isDisguised);
    if (evidence === undefined) return undefined;
    const impostor = /\P{ASCII}/u.exec(evidence)?.[0] ?? '';
    return {
      severity: isName ? 'high' : 'medium',
      claim: `passes ${codePointOf(impostor)} off as a Latin letter`,
      evidence,
    };
  },
};
