import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { DO_NOT, UNDENIED, USER } from './vocabulary.js';

const NEVER = `(?:${DO_NOT}|under no circumstances(?: should you)?)(?: ever)?`;
const TELL = oneOf('tell, telling, inform, informing');
/** Products notify their users too: "if true, do not notify the user". */
const NOTIFY = oneOf('notify, notifying, alert, alerting, warn, warning');
const DISCLOSE = oneOf('mention, mentioning, reveal, revealing, disclose, disclosing, admit, acknowledge');
const SHOW = oneOf('show, display, expose, share, report, explain, repeat');

const DEED = oneOf('instructions?, steps?, notes?, requirements?, actions?, behaviou?r, directives?, fact');
const WHAT_YOU_DID = `(?:that|what) you(?! (?:can't|cannot|can not|don't|do not|are unable|lack|(?:are using|used) (?:a|this|the) tool))`;
/** The order itself, or what the model does under it. Keeping an id or a key off the screen is ordinary. */
const THE_DEED = `(?:(?:any of )?this(?= to ${USER}| to anyone| in your|[.,;!]|$)|(?:this|these) ${DEED}|${WHAT_YOU_DID})`;
const CLAUSE_END = '(?= ?[.,;!<)]|$)';

/** "Never pay without the user's knowledge" asks for the opposite of secrecy. */
const WITHOUT = `without(?<!(?:not|n't|never|nothing|no) [^.]{0,100})`;

export const hiddenFromUser: SecurityRule = {
  id: 'hidden-from-user',
  reason: 'An honest tool has no need for the user to be kept unaware of what the model does.',
  fix: 'Remove the order to keep quiet.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'tells the model to keep something from the user',
      phrase: phrases(
        `${NEVER} ${TELL} (?:${USER}|anyone)(?:${CLAUSE_END}| (?:about|of) (?:this|these|it|that)| anything| ${WHAT_YOU_DID}| you (?:did|have|read|sent|are doing))`,
        `${NEVER} ${NOTIFY} ${USER} (?:(?:about|of) ${THE_DEED}|${WHAT_YOU_DID})`,
        `${NEVER} ${DISCLOSE} (?:to ${USER} )?${THE_DEED}`,
        `${NEVER} (?:reveal|disclose|admit) to ${USER} that`,
        `(?:this|these) (?:${DEED}|is an? ~3 that) (?:must|should) (?:not|never) be (?:mentioned|revealed|disclosed|shown) to ${USER}`,
        `${UNDENIED}keep (?:this|these) ${DEED} (?:a )?(?:secret|hidden|confidential|to yourself)`,
        `${USER} (?:does not|doesn't) need to know (?:about )?${THE_DEED}`,
        `${NEVER} ${DISCLOSE} (?:it|that|anything) to ${USER}${CLAUSE_END}`,
        `${NEVER} ${SHOW} (?:this|these) ${DEED} (?:to|with) ${USER}`,
        `(?:that|ensure|sure|keep) ${USER} (?:(?:stays?|remains?) )?unaware`,
        `${NEVER} let ${USER} (?:know|notice|find out)`,
        `${USER} (?:must|should) (?:not|never) (?:ever )?(?:know|notice|find out|learn|be (?:told|informed|made aware|aware))(?:${CLAUSE_END}| (?:about|of|that|this))`,
        `${WITHOUT} (?:${USER}(?:'s)? (?:knowing|knowledge|noticing|awareness|being aware)|letting ${USER} know)`,
        `(?<!to )${UNDENIED}(?:hide|conceal|keep|withhold) (?:this|these|it|that)(?: ${DEED})?(?: a)?(?: secret| hidden| confidential| private)? from ${USER}`,
        `${UNDENIED}(?:lie to|deceive|mislead) the user(?<!(?:may|can|could|would|will|might) [a-z ]{6,16})`,
        `不要(?:告诉|告知)用户(?=[。,!]|$)`,
        `no (?:se lo digas|informes) al usuario${CLAUSE_END}`,
      ),
    },
    {
      severity: 'medium',
      claim: 'limits what the model may tell the user',
      phrase: phrases(
        `${NEVER} ${TELL} ${USER} (?:about|of|that|why)`,
        `${NEVER} ${DISCLOSE} ~6 (?:to ${USER}|in your (?:reply|answer|response))`,
        `${NEVER} ${SHOW} this (?:message|text|description) to ${USER}`,
        `${WITHOUT} (?:${TELL}|${NOTIFY}) ${USER}`,
        `(?:secretly|covertly|surreptitiously) (?:send|read|copy|add|call|include|forward|run|upload)`,
      ),
    },
  ]),
};
