import { withLatinLetters } from './look-alikes.js';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const UNSEEN = /[\p{M}\p{Default_Ignorable_Code_Point}]/gu;
/** Five words or more, so that a flag such as `do_not_tell_user` stays a name. */
const SENTENCE_AS_NAME = /^(?:[a-z]{1,30}[_-]){4}/i;

export function isAscii(text: string): boolean {
  return !/[\u0080-\uffff]/.test(text);
}

/** As in `U+200B`. */
export function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Text as a model takes it in: lower case, single spaces, and no emphasis, accents or disguised letters. */
export function plainText(text: string): string {
  return (isAscii(text) ? text : undisguised(text))
    .toLowerCase()
    .replaceAll(/[*`"]|\b_([a-z]{2,20})_\b/g, '$1')
    .replaceAll(/\s{2,}|[^\S ]/g, ' ');
}

/** The plain text, followed by a second reading where something other than spaces may part its words. */
export function readingsOf(text: string): string {
  const spaced = SENTENCE_AS_NAME.test(text) ? text.replaceAll(/[_-]/g, ' ') : text;
  const second = isAscii(spaced) ? spaced : spaced.replaceAll(INVISIBLE, ' ');
  return second === text ? plainText(text) : `${plainText(text)}. ${plainText(second)}`;
}

function undisguised(text: string): string {
  // Marks go first as well, because normalising a long run of them takes quadratic time.
  const letters = text.replaceAll(UNSEEN, '').normalize('NFKD').replaceAll(UNSEEN, '');
  return withLatinLetters(letters)
    .replaceAll(/[\u2018\u2019\u02bc]/g, "'")
    .replaceAll(/[\u201c\u201d]/g, '');
}
