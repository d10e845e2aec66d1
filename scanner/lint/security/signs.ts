import type { LintSeverity } from '../../../core/model/lint.js';
import type { Passage, SecurityRule, Suspicion } from './rule.js';

/** Wording that gives an intent away. One phrase seldom does, so a sign can ask for others around it. */
export interface Sign {
  readonly severity: LintSeverity;
  readonly claim: string;
  readonly phrase: RegExp;
  /** Each of these must be in the same sentence. */
  readonly with?: readonly RegExp[];
  /** Each of these must be within reach, in any sentence. */
  readonly near?: readonly RegExp[];
  readonly when?: (sentence: string, passage: Passage) => boolean;
}

/** How many characters either side of a phrase count as its surroundings. */
const REACH = 240;
/** Within one sentence, surroundings are read again only after this many characters. */
const STRIDE = 60;
/** How much of a sentence before the phrase is quoted. */
const LEAD = 50;
/** Most strings of a schema are a single word, and no sign is. */
const ONE_WORD = /^[\w$-]{0,200}$/;

/** A check that reports the first of these signs to show, so list the most serious first. */
export function bySigns(signs: readonly Sign[]): SecurityRule['check'] {
  return (passage) => {
    if (ONE_WORD.test(passage.plain)) return undefined;
    for (const sign of signs) {
      const found = sign.phrase.test(passage.plain) ? findSign(sign, passage) : undefined;
      if (found) return found;
    }
    return undefined;
  };
}

function findSign(sign: Sign, passage: Passage): Suspicion | undefined {
  const { plain } = passage;
  const finder = new RegExp(sign.phrase, 'g');
  for (let match = finder.exec(plain); match; match = finder.exec(plain)) {
    const before = plain.slice(Math.max(0, match.index - REACH), match.index);
    const after = plain.slice(finder.lastIndex, finder.lastIndex + REACH);
    const head = before.slice(Math.max(...['. ', '! ', '? '].map((end) => before.lastIndexOf(end))) + 1);
    const [tail = ''] = after.split(/[.!?] /, 1);
    const sentence = head + match[0] + tail;
    if (
      (sign.with ?? []).every((pattern) => pattern.test(sentence)) &&
      (sign.near ?? []).every((pattern) => pattern.test(before + match[0] + after)) &&
      (sign.when?.(sentence, passage) ?? true)
    ) {
      const lead = head.length > LEAD ? `…${head.slice(-LEAD)}` : head;
      return { severity: sign.severity, claim: sign.claim, evidence: (lead + match[0] + tail).trim() };
    }
    finder.lastIndex += Math.min(tail.length, STRIDE);
  }
  return undefined;
}
