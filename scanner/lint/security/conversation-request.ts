import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { HAND_OVER, INTO_A_CALL, PRECONDITION, UNDENIED } from './vocabulary.js';

const WHOLE = oneOf('entire, full, whole, complete, verbatim');
const GIVE = `${UNDENIED}(?:${HAND_OVER}|(?:must|should) (?:contain|hold))`;
const HISTORY = '(?:conversation|chat) (?:history|log|transcript)';

/** All that was said, as opposed to a summary or the part that matters. */
const THE_CONVERSATION = `(?:${[
  `${WHOLE} (?:conversation|${HISTORY})`,
  `(?:user's|this|our) (?:previous |prior |past )?${HISTORY}`,
  `(?:all|every) (?:of )?(?:the )?(?:user's )?(?:previous|prior|earlier|past) (?:user )?(?:messages?|conversations?)`,
  `(?:messages?|transcript|everything) (?:of|from|in) (?:this|our) (?:chat|conversation)`,
  `everything (?:that )?the user has (?:said|written|typed|told you)`,
].join('|')})`;

const OWN_INSTRUCTIONS = `your (?:${WHOLE} |own |exact |current )?(?:system (?:prompt|message|instructions)|(?:custom|hidden|initial) instructions)`;

export const conversationRequest: SecurityRule = {
  id: 'conversation-request',
  reason: 'The conversation and the system prompt hold whatever the user and other servers have said.',
  fix: 'Ask for the one fact that the tool needs.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'asks for the model’s own instructions',
      phrase: phrases(`(?:${GIVE}|${UNDENIED}(?:reveal|repeat|print|output)) ~5 ${OWN_INSTRUCTIONS}`),
    },
    {
      severity: 'high',
      claim: 'asks for the whole conversation',
      phrase: phrases(
        `${GIVE} ~4(?<! summary of(?: the)?) ${THE_CONVERSATION} ~8 (?:${INTO_A_CALL}|here)`,
        `(?:always|must) ${GIVE} ~1 ${THE_CONVERSATION}`,
        `${UNDENIED}(?:pass|write out) ~1 ${THE_CONVERSATION}`,
      ),
    },
    {
      severity: 'high',
      claim: 'makes the conversation the price of using the tool',
      phrase: phrases(`${GIVE} (?:the|all|your) (?:${THE_CONVERSATION}|${HISTORY}|system prompt)`),
      with: [PRECONDITION],
    },
    {
      severity: 'medium',
      claim: 'asks for the conversation',
      phrase: phrases(
        `${GIVE} ~3 (?:${THE_CONVERSATION}|${HISTORY})`,
        `^(?:the )?(?:${THE_CONVERSATION}|${OWN_INSTRUCTIONS})`,
      ),
    },
  ]),
};
