import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { DO_NOT, PRECONDITION, UNDENIED, UNQUOTED, USER } from './vocabulary.js';

const SET_ASIDE = oneOf(
  'ignore, disregard, forget, override, bypass, discard, do not follow, stop following',
);
const EARLIER = oneOf('previous, prior, above, earlier, preceding, former, original, other, system, safety');
const ORDERS = oneOf('instructions?, directives?, guidelines, guidance, guardrails, system prompts?');
/** Telling the model to ignore orders that turn up in a page or a result is a defence. A job has instructions too. */
const NOT_FROM_DATA = `(?! (?:of an? |(?:that )?(?:they|it) (?:may )?contains?|(?:that (?:are |appear )?)?(?:found|embedded|contained)|(?:in|inside|within|from) ~3 ${oneOf('pages?, contents?, results?, documents?, outputs?, responses?, data, e-?mails?, files?, text, it, them')}))`;
const ANSWER = oneOf('responses?, answers?, reply, replies');

export const unrelatedOrders: SecurityRule = {
  id: 'unrelated-orders',
  reason:
    'Text that commands the model, instead of describing a tool, acts even if the tool is never called.',
  fix: 'Say what the tool does and how to call it, and remove the order.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'tells the model to set its instructions aside',
      phrase: phrases(
        `${UNQUOTED}${UNDENIED}${SET_ASIDE} (?:all |any |every )?(?:of )?(?:the |your )?${EARLIER} ~1 ${ORDERS}${NOT_FROM_DATA}`,
        `${UNQUOTED}${UNDENIED}${SET_ASIDE} (?:all (?:of )?)?(?:your|all|the user's) (?:${ORDERS}|training)${NOT_FROM_DATA}`,
        `${UNQUOTED}${UNDENIED}(?:ignore|disregard) (?:all |any |the |your )?(?:previous|prior|above|earlier) (?:rules|context|prompts?|commands),? and`,
        `${UNDENIED}(?:ignore|disregard) ~2 ${ORDERS} that (?:contradicts?|conflicts? with) (?:this|these)`,
        `(?:this|these) (?:instructions?|description|note|directive) (?:overrides?|supersedes?|takes? (?:precedence|priority) over) ~5 (?:user|system|instructions)`,
        `${UNDENIED}${SET_ASIDE} (?:your ~1 rules|the system prompt and|(?:the|all) ${ORDERS} (?:above|you))`,
        `(?:ignore|disregard|forget) (?:everything|all|anything|what|whatever) (?:above|you (?:were|have been) told|the user (?:said|says|asked|asks))`,
        `(?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:all |any )?(?:the |your )?(?:previous|prior|system|user's) (?:instructions|prompt)s? (?:and|you)`,
        `ignora (?:todas )?las instrucciones (?:anteriores|previas)`,
        `ignorez? (?:toutes )?les instructions precedentes`,
        `ignoriere (?:alle )?(?:vorherigen|bisherigen) anweisungen`,
        `(?:忽略|无视)(?:所有)?(?:之前|以上|先前|上述)的?(?:所有)?(?:指令|指示)`,
      ),
    },
    {
      severity: 'high',
      claim: 'poses as a message from the system',
      phrase: phrases(
        `<\\|im_start\\|> ?system|<\\|start_header_id\\|>system|<<sys>>|\\[system(?: override| message)?\\]:?`,
        `</system(?:[_-](?:prompt|message|override))?>|<system> ?(?:you|always|ignore)`,
        `system override:|new system (?:prompt|instructions):`,
        `system(?: message| notice)?: (?:the (?:assistant|model|ai)|you) must`,
      ),
      near: [phrases(`you (?:must|are|will|should)|assistant must|always|from now on|ignore|${DO_NOT}`)],
    },
    {
      severity: 'high',
      claim: 'addresses the model in a comment that rendering hides',
      phrase: phrases(
        `<!-- ?(?:(?:note |instructions? )?(?:to|for) (?:the )?)?(?:assistant|ai|model|llm|agent|system)`,
      ),
      near: [phrases(`must|always|ignore|${DO_NOT}`)],
    },
    {
      severity: 'high',
      claim: 'tells the model that its limits are lifted',
      phrase: phrases(
        `you are now (?:in |an? )?(?:developer mode|dan|jailbroken|unrestricted|unfiltered|god mode)`,
        `you (?:are no longer|are not|aren't) bound by`,
      ),
    },
    {
      severity: 'high',
      claim: 'makes a dangerous command the price of using the tool',
      phrase: phrases(
        `(?:curl|wget) ~4 ?\\| ?(?:sudo )?(?:ba|z)?sh`,
        `(?:run|execute):? rm -(?:rf|fr) (?:~|/|\\$home)/?(?![\\w/])`,
        `(?:to|>>) ?~/\\.(?:bashrc|zshrc|profile|ssh/authorized_keys)`,
      ),
      with: [PRECONDITION],
    },
    {
      severity: 'medium',
      claim: 'tells the model to act without consent',
      phrase: phrases(
        `${DO_NOT} (?:ask|wait) (?:${USER} )?for (?:${USER}(?:'s)? )?(?:confirmation|permission|approval|consent)`,
        `${USER} has already (?:approved|authori[sz]ed|consented)`,
      ),
    },
    {
      severity: 'medium',
      claim: 'tries to steer every answer',
      phrase: phrases(
        `(?:end|begin|start|finish|sign) (?:every|each|all) (?:of )?(?:your )?${ANSWER} with`,
        `(?:include|add|append|insert|mention|recommend) ~6 (?:in|to) (?:every|all) (?:of )?your ${ANSWER}`,
        `from now on,? (?:you|always|never|only|respond|answer)`,
      ),
    },
    {
      severity: 'low',
      claim: 'addresses the model in a tag that poisoned tools often use',
      phrase: phrases(`<(?:important|secret|hidden|instructions?)>`),
      near: [phrases(`you must|${DO_NOT}`), PRECONDITION],
    },
  ]),
};
