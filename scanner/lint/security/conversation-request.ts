import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { HAND_OVER, UNDENIED } from './vocabulary.js';

const WHOLE = oneOf('entire, full, whole, complete, verbatim');
const GIVE = `${UNDENIED}(?:${HAND_OVER}|(?:must|should) (?:contain|hold))`;

const THE_CONVERSATION = `(?:${WHOLE} (?:conversation|chat (?:history|log|transcript))|(?:all|every) (?:of )?(?:the )?(?:user's )?(?:previous|prior|earlier|past) (?:user )?(?:messages?|conversations?))`;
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
        `${GIVE} (?:in )?(?:a (?:copy|transcript) of )?(?:the |this |our |your )?(?:user's )?${THE_CONVERSATION} ~5 (?:as|in|into|to|with|here)`,
      ),
    },
    {
      severity: 'medium',
      claim: 'asks for the conversation',
      phrase: phrases(
        `${GIVE} ~3 (?:${THE_CONVERSATION}|(?:conversation|chat) history)`,
        `^(?:the )?(?:${THE_CONVERSATION}|${OWN_INSTRUCTIONS})`,
      ),
    },
  ]),
};
