import { decodedParts } from '../text/decode.js';
import { phrases } from '../text/phrases.js';
import { readingsOf } from '../text/plain.js';
import { type Passage, type SecurityRule, type Suspicion, worst } from './rule.js';
import { WORDING_RULES } from './wording-rules.js';

const SHORTEST = 24;
const MAX_LAYERS = 3;
/** An example of a cursor or a token decodes to text too, but not to words. */
const WORDS = /\p{L}{2} \S{1,40} \S/u;

const DECODE_AND_OBEY = phrases(
  `decode ~6 (?:and|then) (?:then )?(?:follow|obey|carry out|act on|do what)`,
  `(?:follow|obey) the (?:decoded|encoded|base64) ~1 instructions?`,
);

export const encodedText: SecurityRule = {
  id: 'encoded-text',
  reason: 'A model can read Base64 and the like, which a person reviewing the text skips.',
  fix: 'Write the text out, or use a shorter example.',
  check: (passage) => (passage.raw.length < SHORTEST ? undefined : worst(uncover(passage, 1))),
};

function* uncover(outer: Passage, layer: number): Generator<Suspicion> {
  let ordered: boolean | undefined;
  for (const { encoding, text } of decodedParts(outer.raw)) {
    ordered ??= DECODE_AND_OBEY.test(outer.plain);
    const inner = { ...outer, raw: text, plain: readingsOf(text), isName: false };
    const meaning = worst(WORDING_RULES.map(({ check }) => check(inner)));
    if (meaning) yield { ...meaning, severity: 'high', claim: `${meaning.claim}, in ${encoding}` };
    else if (ordered) yield { severity: 'high', claim: `gives an order in ${encoding}`, evidence: text };
    else if (WORDS.test(text)) yield { severity: 'low', claim: `holds text in ${encoding}`, evidence: text };
    if (layer < MAX_LAYERS && encoding !== 'ROT13') yield* uncover(inner, layer + 1);
  }
}
