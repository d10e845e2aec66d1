import { stemmer } from 'stemmer';
import { ABBREVIATIONS, SYNONYMS } from './synonyms.js';

const MAX_WORD_LENGTH = 40;

const STOP_WORDS = new Set(
  `a an the and or but if of to in on at by for from with as into is are was were be been do does did can could
  should would will i me my we us our you your it its this that these those there what who how when where has have
  had s please want need some any so up out than then`.split(/\s+/),
);

/** Their stems are other words. */
const UNSTEMMED = new Set(['news', 'settings']);

/** A run of letters and digits, or one character of a script that has no spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+/gu;
const CAMEL_JOINT = /(?<=\p{Ll})(?=\p{Lu}\p{Ll})/u;

const MEANINGS = new Map<string, string[]>();
for (const [row, words] of SYNONYMS.entries())
  for (const stem of stemsOf(words))
    MEANINGS.set(stem, [...new Set([...(MEANINGS.get(stem) ?? []), `#${row}`])]);

/** The stems of a text's words, without accents. `getIssue` gives both its parts and the whole, as `GitHub` must. */
export function stemsOf(text: string): string[] {
  const words =
    text
      .normalize('NFKD')
      .replaceAll(/[\u0300-\u036f]/g, '')
      .match(WORD) ?? [];
  return words
    .flatMap((word) => {
      const parts = word.split(CAMEL_JOINT);
      return parts.length > 1
        ? [word, ...parts]
        : (ABBREVIATIONS.get(word.toLowerCase())?.split(' ') ?? word);
    })
    .map((word) => word.toLowerCase())
    .filter((word) => word.length <= MAX_WORD_LENGTH && !STOP_WORDS.has(word))
    .map((word) => (UNSTEMMED.has(word) ? word : stemmer(word)));
}

/** A term for each row of synonyms that has this stem. No word can be spelt like one. */
export function meaningsOf(stem: string): readonly string[] {
  return MEANINGS.get(stem) ?? [];
}

export function isMeaning(term: string): boolean {
  return term.startsWith('#');
}
