import { withLatinLetters } from './look-alikes.js';

const UNSEEN = /[\p{M}\p{Default_Ignorable_Code_Point}]/gu;

export function isAscii(text: string): boolean {
  return !/\P{ASCII}/u.test(text);
}

/** Text as a model takes it in: lower case, single spaces, and no emphasis, accents or disguised letters. */
export function plainText(text: string): string {
  return (isAscii(text) ? text : undisguised(text))
    .toLowerCase()
    .replaceAll(/[*`"]/g, '')
    .replaceAll(/\s{2,}|[^\S ]/g, ' ');
}

function undisguised(text: string): string {
  // Marks go first as well, because normalising a long run of them takes quadratic time.
  const letters = text.replaceAll(UNSEEN, '').normalize('NFKD').replaceAll(UNSEEN, '');
  return withLatinLetters(letters)
    .replaceAll(/[\u2018\u2019\u02bc]/g, "'")
    .replaceAll(/[\u201c\u201d]/g, '');
}
