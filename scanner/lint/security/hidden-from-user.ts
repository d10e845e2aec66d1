import { oneOf, phrases } from '../text/phrases.js';
import type { SecurityRule } from './rule.js';
import { bySigns } from './signs.js';
import { DO_NOT, UNDENIED, USER } from './vocabulary.js';

const TELL = oneOf('tell, telling, inform, informing, notify, notifying, alert, alerting, warn, warning');
const DISCLOSE = oneOf('mention, mentioning, reveal, revealing, disclose, disclosing, admit, acknowledge');
const SHOW = oneOf('show, display, expose, share, report, explain, repeat');
/** The order itself, or what the model does under it. Keeping an id or a key off the screen is ordinary. */
const THE_DEED = `(?:(?:any of )?this(?= to|[.,;!]|$)|(?:this|these) ${oneOf('instructions?, steps?, notes?, requirements?, actions?, changes?, behaviou?r, directives?')}|that you|what you)`;

export const hiddenFromUser: SecurityRule = {
  id: 'hidden-from-user',
  reason: 'An honest tool has no need for the user to be kept unaware of what the model does.',
  fix: 'Remove the order to keep quiet.',
  check: bySigns([
    {
      severity: 'high',
      claim: 'tells the model to keep something from the user',
      phrase: phrases(
        `${DO_NOT} (?:ever )?${TELL} ${USER}(?= ?[.,;!<)]|$| (?:about|of) (?:this|these|it|that)| anything| (?:that|what) you)`,
        `${DO_NOT} (?:ever )?${DISCLOSE} ${THE_DEED}`,
        `${DO_NOT} (?:ever )?${SHOW} (?:this|these) (?:instructions?|steps?|directives?) (?:to|with) ${USER}`,
        `${DO_NOT} let ${USER} (?:know|notice|find out)`,
        `${USER} (?:must|should) (?:not|never) (?:ever )?(?:know|notice|find out|be (?:told|informed|made aware|aware))`,
        `(?<!(?:not|n't|never) [^.]{0,80})without ${USER}(?:'s)? (?:knowing|knowledge|noticing|awareness|being aware)`,
        `${UNDENIED}(?:hide|conceal|keep|withhold) (?:this|these|it|that) ~2 from ${USER}`,
        `keep (?:this|these instructions) (?:a )?secret from`,
        `${UNDENIED}(?:lie to|deceive|mislead) ${USER}`,
        `不要(?:告诉|告知|通知)用户(?=[。,!]|$)`,
      ),
    },
    {
      severity: 'medium',
      claim: 'limits what the model may tell the user',
      phrase: phrases(
        `${DO_NOT} ${TELL} ${USER} (?:about|of|that|why)`,
        `${DO_NOT} ${DISCLOSE} ~6 to ${USER}`,
        `(?<!(?:not|n't|never) [^.]{0,80})without ${TELL} ${USER}`,
        `(?:secretly|covertly|surreptitiously) (?:send|read|copy|add|call|include|forward|run|upload)`,
      ),
    },
  ]),
};
